//! The kernels on numbers and lanes, against the standard library.

use gamedyn_core::{Lanes, Real};

#[test]
fn both_exponentials_are_exact_to_rounding() {
    for step in 0..200_000 {
        let x = -707.0 * (f64::from(step) / 200_000.0).powi(3);
        for value in [x.fast_exp(), Lanes::splat(x).fast_exp().0[7]] {
            assert!((value / x.exp() - 1.0).abs() <= 2.0 * f64::EPSILON, "{x}");
        }
    }
    for (x, value) in [(0.0, 1.0), (-750.0, 0.0), (f64::NEG_INFINITY, 0.0)] {
        assert_eq!([x.fast_exp(), Lanes::splat(x).fast_exp().0[0]], [value; 2]);
    }
    assert!(f64::NAN.fast_exp().is_nan() && Lanes::splat(f64::NAN).fast_exp().0[0].is_nan());
}

#[test]
fn a_reduction_meets_every_value_once() {
    for len in 0..200 {
        let values = Vec::from_iter((0..len).map(|index| f64::from(index * 37 % 101)));
        assert_eq!(f64::reduce(0.0, &values, |a, b| a + b), values.iter().sum());
        assert_eq!(f64::largest(&values), values.iter().fold(f64::NEG_INFINITY, |a, &b| a.max(b)));
    }
}
