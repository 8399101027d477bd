//! From points near an equilibrium, such as those on a logit path, to the equilibrium itself.

use gamedyn_core::{ConvexGame, Profile, sup_distance};
use gamedyn_geometry::Set;

use crate::stopping::Referee;
use crate::{LogitEquilibrium, LogitPath, newton};

const MOST_PATHS: usize = 24;

/// The best point that was found.
pub(crate) struct Found {
    pub profile: Profile,
    pub gap: f64,
    pub iterations: usize,
}

/// Leaves logit paths for an equilibrium of `game`, by Newton's method.
pub(crate) struct Finisher<'a, G, F> {
    pub game: G,
    /// The rates for [`newton::finish`].
    pub rates: Vec<f64>,
    /// The gap of a profile.
    pub gap: F,
    pub referee: &'a Referee<'a>,
}

impl<G: ConvexGame<Set = Set> + Clone, F: FnMut(&Profile) -> f64> Finisher<'_, G, F> {
    /// Follows `path` to its own limit if it `must_be_limit`, and otherwise to any equilibrium.
    ///
    /// Ties can make a path fork or crawl. Random priors cure that, and make each try independent of the last.
    pub(crate) fn search(&mut self, path: &LogitPath<G>, must_be_limit: bool) -> Found {
        let sizes: &[f64] = if must_be_limit { &[0.0, 1e-3, 0.03, 0.5] } else { &[0.5] };
        let mut paths = (0..MOST_PATHS).map(|seed| {
            path.clone().with_random_prior(seed as u64, *sizes.get(seed).unwrap_or(&2.0))
        });
        let mut best = self.leave(paths.next().into_iter().flatten(), must_be_limit);
        for path in paths {
            if best.gap <= self.referee.target().max(1e-14) || self.referee.is_out_of_time() {
                break;
            }
            let found = self.leave(path, must_be_limit);
            let iterations = best.iterations + found.iterations;
            best = Found { iterations, ..if found.gap < best.gap { found } else { best } };
        }
        best
    }

    /// Tries Newton's method each time that the gap along `path` has halved. If it `must_be_limit`, only
    /// an equilibrium that the path has nearly reached will do.
    pub(crate) fn leave(
        &mut self,
        path: impl Iterator<Item = LogitEquilibrium>,
        must_be_limit: bool,
    ) -> Found {
        let mut best =
            Found { profile: Profile::zeros(self.game.layout()), gap: f64::NAN, iterations: 0 };
        let mut threshold = if must_be_limit { 1e-4 } else { 0.03 };
        for LogitEquilibrium { profile, .. } in path.take(2000 + 200 * self.game.layout().dim()) {
            let gap = (self.gap)(&profile);
            best.iterations += 1;
            if gap <= threshold {
                threshold = gap / 2.0;
                let (end, steps) =
                    newton::finish(&mut self.game, profile.flat(), &self.rates, self.referee);
                best.iterations += steps;
                let is_near = !must_be_limit || sup_distance(&end, profile.flat()) <= 1e-2;
                if let Some(end) = Profile::from_flat(profile.layout(), end).filter(|_| is_near) {
                    best.consider((self.gap)(&end), end);
                }
            }
            best.consider(gap, profile);
            if best.gap <= self.referee.target().max(1e-16) || self.referee.is_out_of_time() {
                break;
            }
        }
        best
    }
}

impl Found {
    pub(crate) fn consider(&mut self, gap: f64, profile: Profile) {
        if gap < self.gap || self.gap.is_nan() {
            (self.gap, self.profile) = (gap, profile);
        }
    }
}
