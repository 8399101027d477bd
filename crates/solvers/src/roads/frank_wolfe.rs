//! Flow deviation: a step towards everyone taking a cheapest route.

use gamedyn_games::congestion::CongestionError;
use rayon::prelude::*;

use super::assignment::Assignment;
use super::bundle::{Bundle, Path};

/// Moves the share of all traffic to the cheapest known routes that lowers the potential most.
pub(super) fn step(assignment: &mut Assignment, flows: &[Vec<f64>]) -> Result<(), CongestionError> {
    let game = assignment.game;
    let mut choices = Vec::new();
    let mut targets = Vec::new();
    for (class, traffic) in assignment.classes.iter().zip(game.traffic()) {
        let chosen: Vec<_> =
            class.bundles.par_iter().map(|bundle| cheapest(bundle, &class.segment_costs)).collect();
        let mut target = vec![0.0; class.router.segments().count()];
        for (bundle, paths) in class.bundles.iter().zip(&chosen) {
            for (path, pair) in paths.iter().zip(&traffic.pairs()[bundle.batch.pairs()]) {
                bundle
                    .segments(path)
                    .iter()
                    .for_each(|&segment| target[segment as usize] += pair.rate);
            }
        }
        class.router.segments().spread(&mut target);
        choices.push(chosen);
        targets.push(target);
    }

    let mut surcharges = 0.0;
    for ((traffic, flows), target) in game.traffic().iter().zip(flows).zip(&targets) {
        let changes = target.iter().zip(flows).zip(traffic.surcharges());
        surcharges += traffic.car_equivalents()
            * changes.map(|((to, from), price)| (to - from) * price).sum::<f64>();
    }
    let (from, to) = (game.loads(flows)?, game.loads(&targets)?);
    let changed: Vec<usize> = (0..from.len()).filter(|&link| from[link] != to[link]).collect();
    let share = root(|share| {
        changed.iter().fold((surcharges, 0.0), |(first, second), &link| {
            let change = to[link] - from[link];
            let load = (1.0 - share) * from[link] + share * to[link];
            let (time, slope) = game.network().links()[link].latency.value_and_slope(load);
            (first + change * time, second + change * change * slope)
        })
    });

    for ((class, traffic), chosen) in assignment.classes.iter_mut().zip(game.traffic()).zip(choices)
    {
        class.bundles.par_iter_mut().zip(chosen).for_each(|(bundle, chosen)| {
            let pairs = &traffic.pairs()[bundle.batch.pairs()];
            let alternatives =
                bundle.alternatives.iter_mut().map(|other| (other.pair as usize, &mut other.path));
            for (pair, path) in bundle.mains.iter_mut().enumerate().chain(alternatives) {
                let target = if path.fingerprint == chosen[pair].fingerprint {
                    pairs[pair].rate
                } else {
                    0.0
                };
                path.flow += share * (target - path.flow);
            }
            bundle.settle(pairs);
        });
    }
    Ok(())
}

/// The cheapest known route of each pair.
fn cheapest(bundle: &Bundle, segment_costs: &[f64]) -> Vec<Path> {
    let mut best: Vec<_> =
        bundle.mains.iter().map(|main| (bundle.cost(main, segment_costs), *main)).collect();
    for alternative in &bundle.alternatives {
        let cost = bundle.cost(&alternative.path, segment_costs);
        if cost < best[alternative.pair as usize].0 {
            best[alternative.pair as usize] = (cost, alternative.path);
        }
    }
    best.into_iter().map(|(_, path)| path).collect()
}

/// Where a rising function, given with its slope, comes nearest to zero on [0, 1].
///
/// Newton's method, which falls back on bisection when it leaves the bracket.
fn root(function: impl Fn(f64) -> (f64, f64)) -> f64 {
    let (mut low, mut high, mut point) = (0.0, 1.0, 1.0);
    for _ in 0..200 {
        let (value, slope) = function(point);
        *(if value <= 0.0 { &mut low } else { &mut high }) = point;
        let newton = point - value / slope;
        if low == high || (slope.is_finite() && (newton - point).abs() <= 1e-10 * point) {
            break;
        }
        point = if low < newton && newton < high { newton } else { low.midpoint(high) };
    }
    point
}
