//! The dynamics, against closed forms, published values and each other.

mod identities;
mod replicator;
mod routes;
mod rules;
mod runs;

use gamedyn_core::{Flow, Profile, sup_distance};
use gamedyn_dynamics::Simulation;

fn profile(text: &str) -> Profile {
    text.parse().unwrap()
}

/// Where `flow` is at `time`, with default settings.
fn end(flow: &mut impl Flow, start: &str, time: f64) -> Profile {
    Simulation::until(time).run(flow, &profile(start)).unwrap().profile
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() == expected.len() && sup_distance(found, expected) <= tolerance,
        "{found:?} against {expected:?}"
    );
}
