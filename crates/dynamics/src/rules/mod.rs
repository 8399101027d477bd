//! How one player of a [`DirectFlow`](crate::DirectFlow) moves, given its strategy and payoffs.

mod geometric;
mod revision;

use gamedyn_core::Smoothness;
pub use geometric::{Gradient, Projection, SmoothResponse};
pub use revision::{Protocol, Revision};

/// A law of motion x' = V(x, Φ) for one player. The first three methods define it.
pub trait Rule {
    /// The number of coordinates of a strategy.
    fn dim(&self) -> usize;

    /// Whether the rule is defined at `strategy`, to within a relative `tolerance`.
    fn contains(&self, strategy: &[f64], tolerance: f64) -> bool;

    /// Writes x'.
    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]);

    /// Returns a `strategy` that a step has taken slightly out of its set.
    fn restore(&self, _strategy: &mut [f64]) {}

    /// Why the `velocity` at `strategy` cannot be trusted, if it cannot.
    fn fault(&self, _strategy: &[f64], _velocity: &[f64]) -> Option<&'static str> {
        None
    }

    /// The size below which a coordinate's error counts absolutely.
    fn error_floor(&self) -> f64 {
        1.0
    }

    /// How smooth the velocity is in the strategy and the payoffs.
    fn smoothness(&self) -> Smoothness {
        Smoothness::Smooth
    }
}
