//! What several figures do: name things, run flows, and read curves off the runs.

use gamedyn::analysis::Monotone;
use gamedyn::dynamics::Simulation;
use gamedyn::games::Names;
use gamedyn::{Flow, Profile, Trajectory};

use crate::error::Error;

pub type Curve = Vec<[f64; 2]>;

/// Names for `players` who share these `strategies`, with commas between.
pub fn names(players: usize, strategies: &str) -> Names {
    Names {
        strategies: vec![strategies.split(',').map(str::to_owned).collect(); players],
        ..Names::default()
    }
}

pub fn profile<const N: usize>(strategies: &[[f64; N]]) -> Profile {
    Vec::from_iter(strategies.iter().map(|strategy| strategy.to_vec())).into()
}

pub fn record(flow: &mut impl Flow, start: &Profile, time: f64) -> Result<Trajectory, Error> {
    Ok(Simulation::until(time).samples(801).tolerance(1e-11).record(flow, start)?)
}

pub fn curve(run: &Trajectory, mut quantity: impl FnMut(&Profile) -> f64) -> Curve {
    run.samples().iter().map(|(time, profile)| [*time, quantity(profile)]).collect()
}

pub fn last(curve: &Curve) -> f64 {
    curve.last().map_or(f64::NAN, |point| point[1])
}

/// The largest rise and the largest fall along `curve`.
pub fn swings(curve: &Curve) -> [f64; 2] {
    let mut watch = Monotone::default();
    curve.iter().for_each(|&[time, value]| watch.observe(time, value));
    [watch.largest_rise.0, watch.largest_fall.0]
}

/// The largest ratio of a `curve` to its `bound`.
pub fn tightness(curve: &Curve, bound: &Curve) -> f64 {
    curve.iter().zip(bound).map(|(point, bound)| point[1] / bound[1]).fold(0.0, f64::max)
}

/// Whether `round` is one of those, evenly spread on a logarithmic axis, at which a curve has a point.
pub fn is_marked(round: u64) -> bool {
    round.is_multiple_of(1 << round.ilog2().saturating_sub(4))
}
