//! The wireless games, their dynamics and their solvers.

mod games;
mod learning;
mod solving;

use faer::{Mat, c64};
use gamedyn_games::wireless::{MimoGame, Rayleigh};

/// A matrix of independent complex Gaussian entries.
fn gaussian(rows: usize, columns: usize, seed: u64) -> Mat<c64> {
    let one = Rayleigh { users: 1, transmit: columns, receive: rows, budget: 1.0, seed };
    one.mimo(0).unwrap().channels().to_owned()
}

/// Three users who differ in antennas and budgets.
fn uneven() -> MimoGame {
    MimoGame::new(&[2, 3, 1].map(|size| gaussian(3, size, size as u64)), &[10.0, 3.0, 0.5]).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance * expected.abs(),
        "{found:e} against {expected:e}"
    );
}
