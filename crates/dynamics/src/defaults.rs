//! What the flows and learners all go by.

use gamedyn_core::{Game, Smoothness};

/// How far from its set a start may be, relative to the set's size.
pub(crate) const START_TOLERANCE: f64 = 1e-6;

/// The smoothness that the payoffs of `game` allow a flow, at the rate 1.
pub(crate) fn smoothness_of(game: &impl Game) -> Smoothness {
    if game.has_jumps() { Smoothness::Jumps { step: 1e-4 } } else { Smoothness::Smooth }
}

/// The same at the fastest of `rates`, or at 1 if there are none.
pub(crate) fn smoothness_at(game: &impl Game, rates: &[f64]) -> Smoothness {
    smoothness_of(game).at_rate(rates.iter().copied().reduce(f64::max).unwrap_or(1.0))
}
