//! Each latency's slope, integral and marginal cost, against differences of its values.

use gamedyn_games::congestion::{CongestionError, Latency, Link, Network};

fn latencies() -> Vec<Latency> {
    let bpr = |b, power| Latency::Bpr { time: 2.0, capacity: 3.0, b, power };
    vec![
        bpr(0.15, 4.0),
        bpr(0.7, 4.446),
        bpr(1.0, 0.5),
        bpr(1e9, 1.0),
        bpr(0.0, 0.0),
        bpr(0.5, 0.0),
        Latency::Polynomial(vec![1.0, 0.0, 2.0, 0.5]),
        Latency::Queue { capacity: 5.0 },
        Latency::custom(f64::exp, f64::exp),
    ]
}

fn assert_slope(function: impl Fn(f64) -> f64, load: f64, slope: f64) {
    let difference = (function(load + 1e-5) - function(load - 1e-5)) / 2e-5;
    assert!(
        (difference - slope).abs() <= 1e-5 * (1e-3 + slope.abs()),
        "{difference} against {slope}"
    );
}

#[test]
fn slopes_and_integrals_match_the_values() {
    for latency in latencies().iter().flat_map(|latency| [latency.clone(), latency.marginal()]) {
        assert_eq!(latency.integral(0.0), 0.0);
        for load in [0.3, 2.0, 4.5] {
            assert_slope(|y| latency.value(y), load, latency.value_and_slope(load).1);
            assert_slope(|y| latency.integral(y), load, latency.value(load));
        }
    }
}

#[test]
fn the_marginal_cost_is_the_slope_of_the_total_cost() {
    for latency in latencies() {
        assert_slope(|y| y * latency.value(y), 2.0, latency.marginal().value(2.0));
        assert_eq!(latency.marginal().value(0.0), latency.value(0.0));
    }
}

#[test]
fn quadrature_copes_with_a_kink_and_a_vertical_start() {
    let kink = Latency::custom(|y| y.max(1.0), |y| f64::from(y > 1.0));
    assert!((kink.integral(3.0) - 5.0).abs() < 1e-11);
    let root = Latency::custom(f64::sqrt, |y| 0.5 / y.sqrt());
    assert!((root.integral(9.0) - 18.0).abs() < 1e-10);
}

#[test]
fn parameters_out_of_range_name_their_link() {
    let bad = [
        Latency::bpr(-1.0, 1.0),
        Latency::bpr(1.0, f64::NAN),
        Latency::affine(1.0, -1.0),
        Latency::Queue { capacity: -1.0 },
        Latency::custom(|y| y - 1.0, |_| 1.0),
    ];
    for latency in bad {
        let network =
            Network::new([(1, 2, Link::new(Latency::constant(1.0))), (2, 3, Link::new(latency))]);
        assert!(matches!(network, Err(CongestionError::LinkParameter { link: 1, .. })));
    }
}
