//! One suite of laws for every set and every regulariser.

use std::sync::Arc;

use gamedyn_core::{
    Convexity, Domain, DynRegularizer, Lanes, Norm, Regularizer, dot, sup_distance,
};
use gamedyn_geometry::kernels::Power;
use gamedyn_geometry::{
    Ball, Bounds, Budget, Euclidean, Family, Product, Set, Simplex, Spectrahedron, Sum,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const MOST: usize = 20;

fn sets() -> Vec<Set> {
    let simplex = |dim, mass| Set::from(Simplex::new(dim, mass).unwrap());
    let budget = Set::from(Budget::new(3, 2.0).unwrap());
    let cube = Set::from(Bounds::new([[-1.0, 2.0], [0.5, 0.75]]).unwrap());
    let ball = Set::from(Ball::new(3, 1.5).unwrap());
    let product = |sets: &[Set]| Set::from(Product::new(sets.to_vec()).unwrap());
    vec![
        simplex(1, 1.0),
        simplex(4, 1.0),
        simplex(MOST, 7.0),
        product(&[simplex(2, 3.0), budget.clone(), cube.clone()]),
        product(&[ball.clone(), product(&[simplex(2, 1.0), cube.clone()])]),
        Bounds::new([[0.0, 3.0]]).unwrap().into(),
        Bounds::orthant(2).unwrap().into(),
        Bounds::space(2).unwrap().into(),
        Set::custom(ball.clone()),
        budget,
        cube,
        ball,
        Spectrahedron::new(3, 2.0).unwrap().into(),
        Spectrahedron::new(4, 0.5).unwrap().into(),
        Spectrahedron::up_to(2, 3.0).unwrap().into(),
    ]
}

/// Each regulariser on each set where it is defined, and whether it is steep.
fn regularizers() -> Vec<(DynRegularizer, bool)> {
    fn steep(regularizer: impl Regularizer + Send + Sync + 'static) -> (DynRegularizer, bool) {
        (Arc::new(regularizer), true)
    }
    let mut all = Vec::new();
    for set in sets() {
        let tsallis = [Power::default(), Power::new(0.8).unwrap()].map(Family::Tsallis);
        for family in [Family::Entropy, tsallis[0], tsallis[1], Family::Burg] {
            all.extend(family.on(set.clone()).map(steep));
        }
        all.push((Arc::new(Euclidean(set)) as DynRegularizer, false));
    }
    let mixed = Sum::new([5, 8, 9].map(|index| all[index].0.clone())).unwrap();
    all.push((Arc::new(mixed), false));
    assert_eq!(all.len(), 15 + 10 * 4 + 1 + 1);
    all
}

fn written(dim: usize, write: impl FnOnce(&mut [f64])) -> Vec<f64> {
    let mut values = vec![f64::NAN; dim];
    write(&mut values);
    values
}

/// a + factor · b.
fn add(a: &[f64], factor: f64, b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + factor * b).collect()
}

/// Keeps only the defining methods, so that the trait's defaults are held to the exact ones.
struct Bare(DynRegularizer);

impl Regularizer for Bare {
    fn domain(&self) -> &dyn Domain {
        self.0.domain()
    }
    fn value(&self, strategy: &[f64]) -> f64 {
        self.0.value(strategy)
    }
    fn choice(&self, scores: &[f64], strategy: &mut [f64]) {
        self.0.choice(scores, strategy);
    }
    fn score(&self, strategy: &[f64], scores: &mut [f64]) {
        self.0.score(strategy, scores);
    }
    fn range(&self) -> f64 {
        self.0.range()
    }
    fn convexity(&self) -> Convexity {
        self.0.convexity()
    }
}

fn vector() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec(-3.0..3.0, MOST)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn laws_of_sets(a in vector(), b in vector(), v in vector()) {
        for set in sets() {
            let dim = set.dim();
            let project = |y: &[f64]| written(dim, |x| set.project(&y[..dim], x));
            let (x, other, v) = (project(&a), project(&b), &v[..dim]);
            prop_assert!(set.contains(&x, 1e-14) && sup_distance(&project(&x), &x) < 1e-14);
            prop_assert!(Norm::Euclidean.of(&x) <= set.radius() + 1e-14);

            // The nearest point is where its normal attains the support function, and nothing exceeds that.
            let normal = add(&a, -1.0, &x);
            prop_assert!((set.support(&normal) - dot(&normal, &x)).abs() < 1e-12, "{set:?}");
            prop_assert!(dot(v, &other) <= set.support(v) + 1e-12);

            // The tangent projection is the derivative of the projection.
            let tangent = written(dim, |tangent| set.project_tangent(&x, v, tangent));
            prop_assert!(sup_distance(&project(&add(&x, 1e-8, v)), &add(&x, 1e-8, &tangent)) < 1e-13, "{set:?}");

            // Away from kinks, so is the slope of the projection outside the set.
            let slope = written(dim, |slope| set.project_slope(&a[..dim], &x, v, slope));
            prop_assert!(sup_distance(&project(&add(&a, 1e-7, v)), &add(&x, 1e-7, &slope)) < 1e-12, "{set:?}");

            let change = dot(v, &add(&x, -1.0, &other));
            prop_assert!(change <= set.width(v) + 1e-12);
            for norm in [Norm::Sum, Norm::Euclidean] {
                prop_assert!(change <= set.dual_norm(norm, v) * norm.of(&add(&x, -1.0, &other)) + 1e-12, "{set:?}");
            }

            let mut recentered = a[..dim].to_vec();
            set.recenter(&mut recentered);
            prop_assert!(sup_distance(&project(&recentered), &x) < 1e-14);
        }
    }

    #[test]
    fn laws_of_regularizers(a in vector(), b in vector(), v in vector()) {
        for (index, (regularizer, is_steep)) in regularizers().into_iter().enumerate() {
            let dim = regularizer.domain().dim();
            let choose = |y: &[f64]| written(dim, |x| regularizer.choice(&y[..dim], x));
            let (y, v) = (&a[..dim], &v[..dim]);
            let (x, p) = (choose(y), choose(&b));
            prop_assert!(regularizer.domain().contains(&x, 1e-14));
            prop_assert!(sup_distance(&choose(&written(dim, |y| regularizer.score(&x, y))), &x) < 1e-12, "{index}");
            prop_assert!((regularizer.value(&x) - regularizer.value(&p)).abs() <= regularizer.range() + 1e-12);

            // The choice is the gradient of the conjugate.
            let slope = (regularizer.conjugate(&add(y, 1e-6, v)) - regularizer.conjugate(&add(y, -1e-6, v))) / 2e-6;
            prop_assert!((slope - dot(&x, v)).abs() < 1e-5, "{index}");

            let (divergence, coupling) = (regularizer.divergence(&p, &x), regularizer.coupling(&p, y));
            let Convexity { modulus, norm } = regularizer.convexity();
            let step = add(&p, -1.0, &x);
            prop_assert!(divergence >= modulus / 2.0 * norm.of(&step).powi(2) - 1e-12, "{index}");
            prop_assert!(dot(v, &step) <= norm.dual_of(v) * norm.of(&step) + 1e-12);
            prop_assert!(coupling >= divergence - 1e-11 && (!is_steep || coupling <= divergence + 1e-11));

            prop_assert!(divergence <= regularizer.largest_divergence() && is_steep == regularizer.is_steep());

            let bare = Bare(regularizer.clone());
            prop_assert!((bare.divergence(&p, &x) - divergence).abs() < 1e-11);
            let [exact, measured] = [&regularizer as &dyn Regularizer, &bare].map(|r| written(dim, |g| r.hessian_gradient(&x, v, g)));
            prop_assert!(!is_steep || sup_distance(&exact, &measured) < 1e-8, "{index}");

            let scores: Vec<_> = (0..dim).map(|i| Lanes(std::array::from_fn(|lane| if lane == 3 { a[i] } else { b[i] }))).collect();
            let mut choices = scores.clone();
            regularizer.choice_lanes(&scores, &mut choices);
            prop_assert!((0..dim).all(|i| (choices[i].0[3] - x[i]).abs() + (choices[i].0[4] - p[i]).abs() < 1e-14));
        }
    }

    /// Far scores reach the corners, where F is largest, and corners have scores that return to them.
    #[test]
    fn regularizers_at_the_boundary(a in vector()) {
        for (index, (regularizer, _)) in regularizers().into_iter().enumerate() {
            let (set, dim) = (regularizer.domain(), regularizer.domain().dim());
            let far = add(&vec![0.0; dim], 1e200, &a);
            if set.radius().is_finite() {
                let x = written(dim, |x| regularizer.choice(&far, x));
                prop_assert!(set.contains(&x, 1e-14) && (set.support(&a[..dim]) - dot(&a, &x)).abs() < 1e-12, "{index}");
            }
            // A spent budget has no scores, so such a point is moved inside.
            let mut face = written(dim, |x| set.project(&a[..dim], x));
            let inside = written(dim, |x| regularizer.choice(&vec![0.0; dim], x));
            if (0..dim).any(|i| written(dim, |y| regularizer.score(&face, y))[i] > 1e6) {
                face = add(&inside, 0.5, &add(&face, -1.0, &inside));
            }
            let again = written(dim, |x| regularizer.choice(&written(dim, |y| regularizer.score(&face, y)), x));
            prop_assert!(sup_distance(&again, &face) < 1e-9, "{index}: {again:?} against {face:?}");
        }
    }
}
