//! Playing one alternative at a time.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

/// One alternative, also as a corner of the simplex.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pure {
    pub index: usize,
    pub corner: Vec<f64>,
}

impl Pure {
    pub(super) fn new(count: usize, index: usize) -> Self {
        Self { index, corner: (0..count).map(|other| f64::from(other == index)).collect() }
    }

    /// The number of alternatives, or 0 if a loaded index is not among them.
    #[inline]
    pub(super) fn count(&self) -> usize {
        if self.index < self.corner.len() { self.corner.len() } else { 0 }
    }

    #[inline]
    pub(super) fn switch_to(&mut self, index: usize) {
        self.corner[self.index] = 0.0;
        (self.index, self.corner[index]) = (index, 1.0);
    }
}

/// An alternative, drawn with these `chances`.
pub(crate) fn draw(chances: &[f64], random: &mut ChaCha8Rng) -> usize {
    let mut left: f64 = random.random();
    let drawn = chances.iter().position(|chance| {
        left -= chance;
        left < 0.0
    });
    // Rounding may leave a sliver beyond the last.
    drawn.or_else(|| chances.iter().rposition(|&chance| chance > 0.0)).unwrap_or(0)
}
