//! Mirror descent with an averaged point, and a certificate that needs no smoothness.

use std::time::Instant;

use gamedyn_core::vector::{add_scaled, scale};
use gamedyn_core::{Game, Learner, Regularizer, Status, dot};
use gamedyn_dynamics::DynamicsError;
use gamedyn_dynamics::learners::MirrorDescent;
use serde::{Deserialize, Serialize};

use crate::stopping::stopping_setters;
use crate::{SolveError, Stopping};

/// Minimises a convex function f, which may have kinks, by letting a learner play against U = −∇f.
///
/// The [learner](MirrorDescent) chooses the method: with the Euclidean regulariser and the greedy update it
/// is gradient projection, or on ℝⁿ gradient descent. With its weights λⱼ, the average x̄ of its actions has
/// f(x̄) − f(z) ≤ Σλⱼ⟨Uⱼ, z − xⱼ⟩ / Σλⱼ for all z.
///
/// ```
/// use gamedyn_dynamics::learners::MirrorDescent;
/// use gamedyn_games::FormulaGame;
/// use gamedyn_geometry::{Ball, Euclidean};
/// use gamedyn_solvers::convex::Descent;
///
/// let disc = Ball::new(2, 1.0)?;
/// let mut cost = FormulaGame::minimization(disc, |x| (x[0] - 2.0).abs() + x[1].abs())?;
/// let end = Descent::new(10_000).run(&mut cost, MirrorDescent::new(Euclidean(disc)))?;
/// let excess = (end.average[0] - 2.0).abs() + end.average[1].abs() - 1.0;
/// assert!(excess <= end.certificate + 1e-12 && end.certificate < 1e-3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Descent {
    steps: u64,
    stopping: Stopping,
}

/// The end of a [`Descent`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Averaged {
    /// `Converged` if the certificate reached the gap, and otherwise `Limit`.
    pub status: Status,
    /// The gradients that were taken.
    pub iterations: u64,
    /// The weighted average x̄ of the points visited.
    pub average: Vec<f64>,
    /// The last point.
    pub last: Vec<f64>,
    /// A limit on f(x̄) − min f, in the units of f. On an unbounded set it is usually infinite, and
    /// [`excess_over`](Self::excess_over) serves instead.
    #[serde(with = "crate::unbounded")]
    pub certificate: f64,
    /// The limit that the learner's theorem puts on the certificate, if it has one.
    pub bound: Option<f64>,
    /// The averages of U and of ⟨U, x⟩.
    payoffs: Vec<f64>,
    earned: f64,
}

impl Averaged {
    /// A limit on f(x̄) − f(`point`), for any point of the set.
    pub fn excess_over(&self, point: &[f64]) -> f64 {
        dot(&self.payoffs, point) - self.earned
    }
}

impl Descent {
    /// Takes this many `steps`, and at least one, unless a gap is set and the certificate reaches it.
    pub fn new(steps: u64) -> Self {
        Self { steps, stopping: Stopping { gap: 0.0, ..Stopping::default() } }
    }

    stopping_setters!();

    /// Lets `learner` play `game`, such as a [minimisation](gamedyn_games::minimization), on its own set.
    pub fn run<R: Regularizer>(
        &self,
        game: &mut impl Game,
        mut learner: MirrorDescent<R>,
    ) -> Result<Averaged, SolveError> {
        let (began, dim, found) = (Instant::now(), game.layout().dim(), learner.action().len());
        if found != dim {
            return Err(
                DynamicsError::Length { player: 0, what: "learner", expected: dim, found }.into()
            );
        }
        let [mut point, mut payoffs, mut points, mut pulls] = [(); 4].map(|()| vec![0.0; dim]);
        let (mut earned, mut weights, mut steps) = (0.0, 0.0, 0);
        let (certificate, is_minimum) = loop {
            point.copy_from_slice(learner.action());
            game.incentives(0.0, &point, &mut payoffs);
            steps += 1;
            learner.observe(&payoffs).map_err(|error| DynamicsError::Round {
                round: steps,
                player: 0,
                error,
            })?;
            let set = learner.regularizer().domain();
            set.recenter(&mut payoffs);
            // A point with no gradient is a minimum, whatever came before.
            let is_minimum = payoffs.iter().all(|&payoff| payoff == 0.0);
            if is_minimum {
                (earned, weights) = (0.0, 0.0);
                [&mut points, &mut pulls].into_iter().for_each(|sum| sum.fill(0.0));
            }
            let is_last = is_minimum || steps >= self.steps;
            let weight = if is_last && weights == 0.0 && learner.weight() == 0.0 {
                1.0
            } else {
                learner.weight()
            };
            add_scaled(&mut points, weight, &point);
            add_scaled(&mut pulls, weight, &payoffs);
            (earned, weights) = (earned + weight * dot(&payoffs, &point), weights + weight);
            if is_last || steps % 16 == 0 {
                let certificate = ((set.support(&pulls) - earned) / weights).max(0.0);
                if is_last
                    || certificate <= self.stopping.gap
                    || self.stopping.limit.is_reached(began)
                {
                    break (certificate, is_minimum);
                }
            }
        };
        [&mut points, &mut pulls].into_iter().for_each(|sum| scale(sum, 1.0 / weights));
        Ok(Averaged {
            status: if certificate <= self.stopping.gap {
                Status::Converged
            } else {
                Status::Limit
            },
            iterations: steps,
            average: points,
            last: learner.action().to_vec(),
            certificate,
            bound: learner
                .weighted_regret_bound()
                .map(|bound| if is_minimum { 0.0 } else { bound / weights }),
            payoffs: pulls,
            earned: earned / weights,
        })
    }
}
