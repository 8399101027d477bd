//! Values that can be worked out by hand.

use gamedyn_core::{Convexity, Domain, Metric, Norm, Regularizer, sup_distance};
use gamedyn_geometry::kernels::Power;
use gamedyn_geometry::{
    Ball, Bounds, Burg, Entropy, Euclidean, FermiDirac, Hessian, Simplex, Tsallis,
};

fn triangle() -> Simplex {
    Simplex::new(3, 1.0).unwrap()
}

#[test]
fn projection_is_not_clipping_and_rescaling() {
    let mut nearest = [0.0; 3];
    triangle().project(&[0.8, 0.4, -0.2], &mut nearest);
    assert!(sup_distance(&nearest, &[0.7, 0.3, 0.0]) < 1e-15);
}

#[test]
fn the_shahshahani_gradient_keeps_to_the_simplex() {
    let mut gradient = [0.0; 3];
    Hessian(Entropy::new(triangle()).unwrap()).gradient(
        &[0.5, 0.3, 0.2],
        &[1.0, 0.0, 0.0],
        &mut gradient,
    );
    assert!(sup_distance(&gradient, &[0.25, -0.15, -0.1]) < 1e-15);
}

#[test]
fn ranges_and_moduli() {
    let entropy = Entropy::new(triangle()).unwrap();
    assert!((entropy.range() - 3f64.ln()).abs() < 1e-15);
    assert_eq!(entropy.convexity(), Convexity { modulus: 1.0, norm: Norm::Sum });
    assert!((Euclidean(triangle()).range() - 1.0 / 3.0).abs() < 1e-15);
    assert!((Tsallis::new(triangle()).unwrap().range() - 4.0 * (3f64.sqrt() - 1.0)).abs() < 1e-14);
    assert_eq!(Burg::new(triangle()).unwrap().range(), f64::INFINITY);
}

#[test]
fn fermi_dirac_chooses_by_the_logistic_curve() {
    let mut x = [0.0];
    FermiDirac::new(Bounds::new([[2.0, 5.0]]).unwrap()).unwrap().choice(&[0.7], &mut x);
    assert!((x[0] - (2.0 + 3.0 / (1.0 + (-0.7f64).exp()))).abs() < 1e-15);
}

#[test]
fn log_choice_survives_underflow() {
    let mut logs = [0.0; 3];
    Entropy::new(triangle()).unwrap().log_choice(&[5000.0, 3000.0, f64::NEG_INFINITY], &mut logs);
    assert_eq!(logs, [0.0, -2000.0, f64::NEG_INFINITY]);
}

#[test]
fn a_long_logit_is_exact_to_rounding() {
    let scores = Vec::from_iter(
        (0..1001)
            .map(|index| if index == 7 { f64::NEG_INFINITY } else { -0.69 * f64::from(index) }),
    );
    let mut shares = scores.clone();
    Entropy::new(Simplex::new(1001, 1.0).unwrap()).unwrap().choice(&scores, &mut shares);
    for (share, score) in shares.iter().zip(&scores) {
        assert!((share - shares[0] * score.exp()).abs() <= 1e-15 * share);
    }
}

#[test]
fn what_is_not_defined_is_refused() {
    for (dim, mass) in [(0, 1.0), (2, 0.0), (2, -1.0), (2, f64::NAN), (2, f64::INFINITY)] {
        assert!(Simplex::new(dim, mass).is_err() && Ball::new(dim, mass).is_err());
    }
    for ends in [[1.0, 1.0], [2.0, 1.0], [f64::NAN, 1.0], [f64::INFINITY; 2]] {
        assert!(Bounds::new([ends]).is_err());
    }
    assert!(Entropy::new(Ball::new(2, 1.0).unwrap()).unwrap_err().to_string().contains("a ball"));
    assert!(Burg::new(Bounds::orthant(2).unwrap()).is_err() && Power::new(1.0).is_err());
}

#[test]
fn the_ends_of_an_interval_have_infinite_scores_that_return_to_them() {
    let entropy = Entropy::new(Bounds::new([[2.0, 5.0]; 2]).unwrap()).unwrap();
    let (mut scores, mut again) = ([0.0; 2], [0.0; 2]);
    entropy.score(&[2.0, 5.0], &mut scores);
    entropy.choice(&scores, &mut again);
    assert_eq!((scores, again), ([f64::NEG_INFINITY, f64::INFINITY], [2.0, 5.0]));
}

#[test]
fn a_vast_interval_excuses_no_fault_in_a_small_one() {
    let bounds = Bounds::new([[0.0, 1.0], [0.0, 1e9]]).unwrap();
    assert!(bounds.contains(&[1.0 + 1e-7, 1e9 + 1.0], 1e-6));
    assert!(!bounds.contains(&[500.0, 0.0], 1e-6) && !bounds.contains(&[f64::NAN, 0.0], 1e-6));
}
