//! The laws of the simplex and its entropy.

use gamedyn_core::{Domain, Regularizer};
use gamedyn_geometry::{Entropy, Simplex};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[test]
fn projection_is_not_clipping_and_rescaling() {
    let mut nearest = [0.0; 3];
    Simplex::new(3, 1.0).unwrap().project(&[0.8, 0.4, -0.2], &mut nearest);
    assert!(nearest.iter().zip([0.7, 0.3, 0.0]).all(|(a, b)| (a - b).abs() < 1e-15));
}

#[test]
fn an_empty_or_massless_simplex_is_refused() {
    for (dim, mass) in [(0, 1.0), (2, 0.0), (2, -1.0), (2, f64::NAN), (2, f64::INFINITY)] {
        assert!(Simplex::new(dim, mass).is_err());
    }
}

#[test]
fn log_choice_survives_underflow() {
    let mut logs = [0.0; 3];
    Entropy::new(Simplex::new(3, 1.0).unwrap())
        .log_choice(&[5000.0, 3000.0, f64::NEG_INFINITY], &mut logs);
    assert_eq!(logs, [0.0, -2000.0, f64::NEG_INFINITY]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn nothing_in_the_set_lies_beyond_the_projection(
        point in prop::collection::vec(-5.0..5.0, 1..9),
        mass in 0.1..10.0,
    ) {
        let simplex = Simplex::new(point.len(), mass).unwrap();
        let mut nearest = point.clone();
        simplex.project(&point, &mut nearest);
        let normal: Vec<f64> = point.iter().zip(&nearest).map(|(y, x)| y - x).collect();
        prop_assert!(simplex.contains(&nearest, 1e-14));
        prop_assert!(simplex.support(&normal) - dot(&normal, &nearest) < 1e-12);
    }

    #[test]
    fn the_choice_attains_the_conjugate_and_score_inverts_it(
        mut scores in prop::collection::vec(-30.0..30.0, 1..9),
        mass in 0.1..10.0,
    ) {
        let entropy = Entropy::new(Simplex::new(scores.len(), mass).unwrap());
        let (mut strategy, mut again) = (scores.clone(), scores.clone());
        entropy.choice(&scores, &mut strategy);
        let coupling = entropy.value(&strategy) + entropy.conjugate(&scores) - dot(&scores, &strategy);
        prop_assert!(coupling.abs() < 1e-12);

        entropy.score(&strategy, &mut scores);
        entropy.recenter(&mut scores);
        entropy.choice(&scores, &mut again);
        prop_assert!(strategy.iter().zip(&again).all(|(a, b)| (a / b - 1.0).abs() < 1e-13));
    }
}
