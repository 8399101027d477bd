//! The analyses, on games whose answers are known, and the theorems that link them to the dynamics.

mod along_runs;
mod classes;
mod learners;
mod repeated;
mod rest_points;

use gamedyn_core::Profile;
use gamedyn_games::{AnyGame, classics};

fn classic(name: &str) -> AnyGame {
    classics::ALL.iter().find(|classic| classic.name == name).unwrap().build(|_| None).unwrap().game
}

fn profile(text: &str) -> Profile {
    text.parse().unwrap()
}
