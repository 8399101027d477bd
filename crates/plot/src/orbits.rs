//! Which orbits to draw, so that they cover a frame evenly.

use std::sync::atomic::{AtomicUsize, Ordering};

use gamedyn_analysis::Stability;
use gamedyn_core::{Flow, Norm, Profile, sup_distance};
use gamedyn_dynamics::Simulation;
use gamedyn_integrators::Method;

use crate::frame::Frame;

/// The steps along one orbit.
const MOST_STEPS: usize = 20_000;

/// How fast the flow moves at `profile`, or NaN where it is not defined.
pub(crate) fn speed(flow: &mut impl Flow, profile: &Profile) -> f64 {
    let mut players = 0..profile.layout().players();
    if flow.layout() != profile.layout()
        || !players.all(|player| flow.admits(player, &profile[player]))
    {
        return f64::NAN;
    }
    let ([mut state, mut velocity], mut later) =
        ([(); 2].map(|()| vec![0.0; flow.dim()]), profile.clone());
    flow.state(profile.flat(), &mut state);
    flow.velocity(0.0, &state, &mut velocity);
    let step = 1e-6 / Norm::Euclidean.of(&velocity).max(1e-100);
    gamedyn_core::vector::add_scaled(&mut state, step, &velocity);
    flow.profile(0.0, &state, later.flat_mut());
    gamedyn_core::vector::add_scaled(later.flat_mut(), -1.0, profile.flat());
    let moved = Norm::Euclidean.of(later.flat());
    if moved > 1e-14 * Norm::Euclidean.of(profile.flat()) { moved / step } else { 0.0 }
}

/// The time in which the flow would cross the frame at its usual speed.
pub(crate) fn crossing_time(flow: &mut impl Flow, frame: &Frame) -> f64 {
    let speeds = frame.lattice(7).into_iter().map(|node| speed(flow, &frame.inward(&node, 0.15)));
    let speeds = Vec::from_iter(speeds.filter(|speed| speed.is_finite()));
    Some(frame.size() * speeds.len() as f64 / speeds.iter().sum::<f64>())
        .filter(|time| time.is_normal())
        .unwrap_or(1.0)
}

/// The orbit from `start` for this `time`, or as far as it can be followed.
pub(crate) fn follow(flow: &mut impl Flow, start: &Profile, time: f64) -> Vec<Profile> {
    let (mut orbit, simulation) =
        (Vec::new(), Simulation::until(time).samples(1500).tolerance(1e-7));
    let simulation = match flow.smoothness().step() {
        Some(step) => simulation.method(Method::Euler { step: step.max(time / MOST_STEPS as f64) }),
        // A budget of steps, unlike one of time, gives the same picture on every machine.
        None => {
            let steps = AtomicUsize::new(0);
            simulation.stop_when(move |_, _| steps.fetch_add(1, Ordering::Relaxed) > MOST_STEPS)
        }
    };
    simulation.observe(flow, start, |sample| orbit.push(sample.profile.clone())).ok();
    orbit
}

/// Orbits that each start as far as can be from the earlier ones. Each ends once it has closed or grown long.
pub(crate) fn spread(flow: &mut impl Flow, frame: &Frame) -> Vec<Vec<Profile>> {
    let crossing = crossing_time(flow, frame);
    let (time, size) = (12.0 * crossing, frame.size());
    let apart = |a: &Profile, b: &Profile| {
        let moves = frame.coordinates(a).into_iter().zip(frame.coordinates(b)).map(|(a, b)| a - b);
        let moves = Vec::from_iter(moves);
        Norm::Euclidean.of(&moves).hypot(if frame.is_simplex { moves.iter().sum() } else { 0.0 })
    };
    let nodes = frame
        .lattice([0, 11, 25, 7][frame.dim()])
        .into_iter()
        .map(|node| frame.inward(&node, 0.09));
    // Slightly uneven, so that no start lies on a line of symmetry.
    let nodes = nodes.map(|node| {
        frame.profile(&Vec::from_iter(
            frame.coordinates(&node).iter().zip([0.004, -0.007, 0.009]).map(|(x, shift)| x + shift),
        ))
    });
    let mut seeds = Vec::from_iter(
        nodes
            .filter(|seed| speed(flow, seed) * crossing > 0.15 * size)
            .map(|seed| (seed, f64::INFINITY)),
    );
    let (mut orbits, [most, spacing]) =
        (Vec::new(), [[0.0; 2], [6.0, 0.05], [20.0, 0.1], [10.0, 0.25]][frame.dim()]);
    while let Some(seed) = seeds
        .iter()
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|seed| seed.1 > spacing && (orbits.len() as f64) < most)
    {
        let (start, mut length, mut farthest) = (seed.0.clone(), 0.0, 0.0f64);
        let mut orbit = follow(flow, &start, time);
        let end = orbit.windows(2).position(|pair| {
            let (step, away) = (apart(&pair[0], &pair[1]), apart(&pair[1], &start));
            (length, farthest) = (length + step, farthest.max(away));
            length > 7.0 || (away < 1.1 * step && farthest > 10.0 * step)
        });
        orbit.truncate(end.map_or(orbit.len(), |end| end + 3));
        for (seed, room) in &mut seeds {
            *room = orbit
                .iter()
                .step_by(4)
                .chain([&start])
                .map(|point| apart(point, seed))
                .fold(*room, f64::min);
        }
        orbits.push(orbit);
    }
    orbits
}

/// What short runs from around `point` show. It is evidence, not proof.
pub(crate) fn observed_stability(
    flow: &mut impl Flow,
    frame: &Frame,
    point: &Profile,
) -> Stability {
    let (time, here) = (30.0 * crossing_time(flow, frame), frame.coordinates(point));
    let changes = Vec::from_iter(frame.lattice(1).into_iter().filter_map(|corner| {
        let toward = frame.coordinates(&frame.inward(&corner, 0.3));
        let start = frame
            .profile(&Vec::from_iter(here.iter().zip(toward).map(|(x, far)| x + 0.02 * (far - x))));
        Some(
            sup_distance(follow(flow, &start, time).last()?.flat(), point.flat())
                / sup_distance(start.flat(), point.flat()),
        )
    }));
    match (changes.iter().all(|&change| change < 0.4), changes.iter().any(|&change| change > 4.0)) {
        (true, _) => Stability::Stable,
        (_, true) => Stability::Unstable,
        _ => Stability::Undecided,
    }
}
