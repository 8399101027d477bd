//! Flat sets as products of simplices, on which a separable regulariser is defined once.

use std::ops::Range;

use gamedyn_core::{Domain, with_scratch};

use crate::Set;

/// Coordinates that share one mass. Each has the share (x − `origin`) / `mass`.
#[derive(Clone, Debug)]
pub(super) struct Cell {
    pub range: Range<usize>,
    pub origin: f64,
    pub mass: f64,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The shares add up to 1.
    Simplex,
    /// What is left of 1 is one more share, whose score is 0: a budget, or an interval.
    Slack,
    /// One share with no upper limit: a half-line.
    Ray,
}

impl Cell {
    /// Appends the cells of `set`, whose coordinates begin at `start`, or names a part that has none.
    pub(super) fn list(set: &Set, start: usize, cells: &mut Vec<Self>) -> Result<(), &'static str> {
        let whole = |mass, kind| Self { range: start..start + set.dim(), origin: 0.0, mass, kind };
        match set {
            Set::Simplex(simplex) => cells.push(whole(simplex.mass(), Kind::Simplex)),
            Set::Budget(budget) => cells.push(whole(budget.budget(), Kind::Slack)),
            Set::Bounds(bounds) => {
                for (index, &[lower, upper]) in (start..).zip(bounds.intervals()) {
                    let (origin, mass, kind) = match (lower.is_finite(), upper.is_finite()) {
                        (true, true) => (lower, upper - lower, Kind::Slack),
                        (true, false) => (lower, 1.0, Kind::Ray),
                        (false, _) => return Err("a coordinate with no lower bound"),
                    };
                    cells.push(Self { range: index..index + 1, origin, mass, kind });
                }
            }
            Set::Product(product) => {
                product.factors().try_for_each(|(factor, range)| {
                    Self::list(factor, start + range.start, cells)
                })?;
            }
            _ => return Err(set.kind()),
        }
        Ok(())
    }

    /// The number of shares, the slack included.
    pub(super) fn shares(&self) -> usize {
        self.range.len() + usize::from(self.kind == Kind::Slack)
    }

    /// Lends `work` the shares of `strategy`, with the slack's last.
    pub(super) fn with_shares<T>(&self, strategy: &[f64], work: impl FnOnce(&[f64]) -> T) -> T {
        with_scratch(self.shares(), |shares| {
            let own = &strategy[self.range.clone()];
            shares
                .iter_mut()
                .zip(own)
                .for_each(|(share, x)| *share = ((x - self.origin) / self.mass).max(0.0));
            if self.kind == Kind::Slack {
                shares[own.len()] = (1.0 - shares.iter().sum::<f64>()).max(0.0);
            }
            work(shares)
        })
    }
}
