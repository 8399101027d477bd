//! The best-reply polytopes of a matrix game, whose fully labelled vertices are its equilibria.

use gamedyn_core::vector::add_scaled;
use gamedyn_games::FiniteGame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::linear::{Basis, Constraints, Dense};

/// A variable or a slope this small is 0.
pub(super) const ZERO: f64 = 1e-11;

/// {x ≥ 0, Bx ≤ 1}, for one player's weights x and the other's payoffs B.
pub(super) struct Polytope {
    matrix: Dense,
    floors: Vec<f64>,
    /// The direction of an infinitesimal change to the floors, which breaks all ties.
    nudges: Vec<f64>,
}

impl Polytope {
    /// Each player's polytope in a normalised `game`, or only the first if it is one population.
    pub(super) fn list(game: &FiniteGame, populations: usize) -> Vec<Self> {
        let of = |player: usize| {
            let (outcomes, other) = (game.outcomes(), 1 - player);
            let (payoffs, strides) =
                (game.relative_payoffs(other), [other, player].map(|p| outcomes.stride(p)));
            let (replies, mut random) = (outcomes.actions(other), ChaCha8Rng::seed_from_u64(0));
            Self {
                // The safest reply then pays 1 against everything, which bounds the polytope.
                matrix: Dense::from_fn(replies, outcomes.actions(player), |reply, action| {
                    -1.0 - payoffs[reply * strides[0] + action * strides[1]]
                }),
                floors: vec![-1.0; replies],
                nudges: (0..replies).map(|_| random.random_range(-2.0..-1.0)).collect(),
            }
        };
        (0..populations).map(of).collect()
    }

    /// The number of the player's own actions, whose weights are the first variables.
    pub(super) fn actions(&self) -> usize {
        self.matrix.shape()[1]
    }

    /// The number of actions and replies together.
    pub(super) fn variables(&self) -> usize {
        self.actions() + self.floors.len()
    }

    /// The vertex at which these replies are `tight`, and these actions are `used`.
    pub(super) fn corner(&self, tight: Vec<usize>, used: Vec<usize>) -> Corner<'_> {
        let mut basis = Basis::new(&self.matrix, tight, used);
        let (values, nudges) = (basis.values(&self.floors), basis.values(&self.nudges));
        let (edge, slopes) = (vec![0.0; values.len()], vec![0.0; values.len()]);
        Corner { polytope: self, basis, values, nudges, edge, slopes }
    }
}

/// A vertex of a [`Polytope`].
pub(super) struct Corner<'a> {
    polytope: &'a Polytope,
    basis: Basis<'a>,
    pub values: Vec<f64>,
    nudges: Vec<f64>,
    edge: Vec<f64>,
    slopes: Vec<f64>,
}

impl Corner<'_> {
    /// The variable that first falls to 0 as `entering` rises. Only rounding can leave none.
    pub(super) fn blocker(&mut self, entering: usize) -> Option<usize> {
        self.basis.edge(entering, &mut self.edge);
        let falling = || (0..self.edge.len()).filter(|&variable| self.edge[variable] < -1e2 * ZERO);
        let reach = |variable: usize, slack: f64| {
            (self.values[variable].max(0.0) + slack) / -self.edge[variable]
        };
        let limit =
            falling().map(|variable| reach(variable, 0.1 * ZERO)).fold(f64::INFINITY, f64::min);
        let nudged = |variable: usize| self.nudges[variable] / -self.edge[variable];
        falling()
            .filter(|&variable| reach(variable, 0.0) <= limit)
            .min_by(|&a, &b| nudged(a).total_cmp(&nudged(b)))
    }

    /// Moves to the other end of the edge on which `entering` rises. Gives the variable that fell to 0.
    pub(super) fn advance(&mut self, entering: usize) -> Option<usize> {
        let leaving = self.blocker(entering)?;
        self.basis.slopes(leaving, &mut self.slopes);
        for values in [&mut self.values, &mut self.nudges] {
            let rise = -values[leaving] / self.edge[leaving];
            add_scaled(values, rise, &self.edge);
            (values[entering], values[leaving]) = (rise, 0.0);
        }
        self.basis.exchange([entering, leaving], &self.edge, &self.slopes);
        if self.basis.drift > 0.1 * ZERO {
            *self = self.polytope.corner(self.basis.tight.clone(), self.basis.used.clone());
        }
        Some(leaving)
    }

    /// The player's weights, computed afresh.
    pub(super) fn weights(&mut self) -> Vec<f64> {
        let mut values = self.basis.values(&self.polytope.floors);
        values.truncate(self.polytope.actions());
        values.iter_mut().filter(|value| **value < 1e-15).for_each(|value| *value = 0.0);
        values
    }
}
