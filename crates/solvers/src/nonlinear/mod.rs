//! Local equilibria of games on manifolds with boundary. With one player, constrained local optima.
//!
//! The solver follows the [generalised replicator](gamedyn_dynamics::GeneralizedReplicator) by implicit steps,
//! which also converge where the flow itself cycles, and finishes with Newton's method on the active set. It
//! moves on from a point that a player could profitably leave.
//!
//! ```
//! use gamedyn_analysis::Standing;
//! use gamedyn_games::NonlinearGame;
//! use gamedyn_geometry::Manifold;
//! use gamedyn_solvers::nonlinear::NonlinearSolver;
//!
//! let disc = Manifold::new(2).inequalities(|x| vec![1.0 - x[0] * x[0] - x[1] * x[1]]);
//! let lowest = NonlinearSolver::new().equilibrium(&NonlinearGame::minimization(disc, |x| x[1])?)?;
//! assert_eq!(lowest.point.standing, Standing::StrictLocalEquilibrium);
//! assert!((lowest.point.profile[0][1] + 1.0).abs() < 1e-12 && (lowest.point.multipliers[0][0] - 0.5).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod finish;
mod follow;
mod point;
mod second_order;
mod state;

use gamedyn_analysis::Stability;
use gamedyn_core::{Profile, Status, sup_norm};
use gamedyn_games::NonlinearGame;
use gamedyn_geometry::manifold::Interior;
pub use point::{LocalPoint, examine};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::follow::{Ending, follow};
use self::state::{Point, State};
use crate::stopping::{Referee, stopping_setters};
use crate::{SolveError, Stopping};

/// Finds KKT points that no player can profitably leave.
#[derive(Clone, Debug, Default)]
pub struct NonlinearSolver {
    stopping: Stopping,
    start: Option<Profile>,
    seed: u64,
}

/// Where a [`NonlinearSolver`] ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LocalSolution {
    /// `Converged` if the gap was reached, at a point that no player was found to profitably leave.
    pub status: Status,
    /// The steps that were taken.
    pub iterations: usize,
    /// The time that they took.
    pub seconds: f64,
    /// The point, and what was shown of it.
    #[serde(flatten)]
    pub point: LocalPoint,
}

impl NonlinearSolver {
    /// From a start of its own, to a gap of 1e-10.
    pub fn new() -> Self {
        Self::default()
    }

    stopping_setters!();

    /// Sets where to start. It need not be feasible.
    pub fn start_at(self, start: Profile) -> Self {
        Self { start: Some(start), ..self }
    }

    /// Sets the seed of random starts.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// One equilibrium. It is an error if no strictly feasible point is found, or play runs off to infinity.
    pub fn equilibrium(&self, game: &NonlinearGame) -> Result<LocalSolution, SolveError> {
        solve(game, self.start.as_ref(), self.seed, &Referee::new(&self.stopping)?)
    }

    /// The distinct equilibria from the start and from random ones, `starts` in all, across threads. Each comes
    /// with the number of starts that led to it, and the best for the first player is first. There may be others.
    pub fn equilibria(
        &self,
        game: &NonlinearGame,
        starts: usize,
    ) -> Result<Vec<(LocalSolution, usize)>, SolveError> {
        let (referee, center) =
            (Referee::new(&self.stopping)?, game.interior(self.start.as_ref(), self.seed)?);
        let from_start = |index: usize| {
            let start = if index == 0 {
                center.clone()
            } else {
                game.scatter(&center, self.seed, index as u64)
            };
            solve(game, Some(&start), self.seed, &referee)
        };
        let is_in_time = |&index: &usize| index == 0 || !referee.is_out_of_time();
        let mut ends: Vec<_> =
            (0..starts.max(1)).into_par_iter().filter(is_in_time).map(from_start).collect();
        let mut found: Vec<(LocalSolution, usize)> = Vec::new();
        for end in ends.iter().flatten().filter(|end| end.status == Status::Converged) {
            let (point, units) =
                (end.point.profile.flat(), game.manifold().units(end.point.profile.flat()));
            let is_same = |known: &[f64]| {
                (0..point.len()).all(|at| (known[at] - point[at]).abs() <= 1e-5 * units[at])
            };
            match found.iter_mut().find(|(known, _)| is_same(known.point.profile.flat())) {
                Some((_, count)) => *count += 1,
                None => found.push((end.clone(), 1)),
            }
        }
        found.sort_by(|a, b| b.0.point.payoffs[0].total_cmp(&a.0.point.payoffs[0]));
        // With none, the first start's failure says why.
        Ok(if found.is_empty() { vec![(ends.swap_remove(0)?, 1)] } else { found })
    }
}

fn solve(
    game: &NonlinearGame,
    start: Option<&Profile>,
    seed: u64,
    referee: &Referee,
) -> Result<LocalSolution, SolveError> {
    const MOST_WALKS: usize = 30;
    let mut state = State::new(game, game.interior(start, seed)?.flat());
    let (first_scales, mut barrier) = (state.scales.clone(), 0.02);
    let mut damping = 0.0;
    let first_size = sup_norm(state.units.iter().copied());
    let (mut settled, mut best) = (None, None::<Point>);
    for walk in 1..=MOST_WALKS {
        match follow(&mut state, barrier, damping, referee) {
            Ending::Diverged => return Err(SolveError::Unbounded),
            Ending::Unsettled => {
                // With no one payoff to raise, long steps can stick. The flow itself moves on.
                (barrier, damping) = if state.scales.len() > 1 {
                    (0.02, [0.3, 3.0, 0.03][walk % 3])
                } else {
                    (1e-4, 0.0)
                };
                if state.scales.len() > 1
                    || best.as_ref().is_none_or(|best| state.now.utilities[0] > best.utilities[0])
                {
                    best = Some(state.now.clone());
                }
            }
            Ending::Settled(active) => {
                state.restart();
                state.lean_on_bounds(&active);
                // A steep start sets a scale on which anything looks settled, so the point's own must agree.
                if state.residual(true) > 1e-9 {
                    let mut inside = state.now.x.clone();
                    if !Interior::new(game.manifold()).approach(&mut inside, 1e-4) {
                        break;
                    }
                    (state.now.x, barrier) = (inside, 1e-3);
                    state.restart();
                    continue;
                }
                let is_strict = second_order::is_strict(&mut state, &active);
                match (!is_strict).then(|| second_order::escape(&mut state, &active)).flatten() {
                    None => settled = Some((active, is_strict)),
                    Some(_) if walk == MOST_WALKS => {}
                    Some((point, gain)) => {
                        (state.now.x, barrier) =
                            (point, (0.01 * gain / (1 + active.len()) as f64).clamp(1e-12, 1e-4))
                    }
                }
            }
        }
        if settled.is_some() || referee.is_out_of_time() {
            break;
        }
        state.restart();
    }
    let is_settled = settled.is_some();
    if !is_settled && sup_norm(state.units.iter().copied()) > 1e10 * first_size {
        return Err(SolveError::Unbounded);
    }
    if let Some(best) = best.filter(|_| !is_settled) {
        state.now = best;
        state.restart();
    }
    let point = point::describe(&mut state, settled, &first_scales, referee.target().max(1e-13));
    // For one player, a point that repels the flow is no local optimum.
    let repels = state.scales.len() == 1
        && matches!(point.stability, Some(Stability::Saddle | Stability::Unstable));
    let status = if is_settled && !repels {
        referee.status(point.gap)
    } else {
        referee.status(f64::INFINITY)
    };
    Ok(LocalSolution { status, iterations: state.steps, seconds: referee.seconds(), point })
}
