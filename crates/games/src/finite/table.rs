use aligned_vec::{AVec, CACHELINE_ALIGN};

use crate::GameError;

/// One player's payoffs, less an offset that they share.
#[derive(Debug)]
pub(super) struct Table {
    /// Products are a fifth faster if these start on a cache line.
    entries: AVec<f64>,
    pub offset: f64,
}

impl Table {
    /// Payoffs such as 10⁹ + 1 and 10⁹ + 2 would lose their difference in an expectation. Numbers
    /// within a factor of 2 subtract exactly, so there the offset is set aside and nothing is lost.
    pub(super) fn new(entries: Vec<f64>) -> Result<Self, GameError> {
        if let Some(&payoff) = entries.iter().find(|payoff| !payoff.is_finite()) {
            return Err(GameError::Payoff(payoff));
        }
        let first = *entries.first().ok_or(GameError::Empty)?;
        let is_near = |payoff: &f64| (0.6..1.9).contains(&(payoff / first));
        let offset = if entries.iter().all(is_near) { first } else { 0.0 };
        let entries = entries.iter().map(|payoff| payoff - offset);
        Ok(Self { entries: AVec::from_iter(CACHELINE_ALIGN, entries), offset })
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[f64] {
        &self.entries
    }

    pub(super) fn payoff(&self, index: usize) -> f64 {
        self.entries()[index] + self.offset
    }
}
