//! The mean sum capacity over many draws of the channel.

use gamedyn_core::Status;
use gamedyn_games::GameError;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Solvable, WirelessSolver};
use crate::SolveError;
use crate::stopping::Referee;

/// The ergodic capacity of users who know each draw of the channel, and have their budget in each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ergodic {
    /// `Converged` if all draws were solved, and each reached the gap.
    pub status: Status,
    /// The largest gap of a draw.
    #[serde(with = "crate::unbounded")]
    pub gap: f64,
    /// The steps of all draws together.
    pub iterations: usize,
    /// The time that they took.
    pub seconds: f64,
    /// The mean sum capacity, in nats.
    pub sum_capacity: f64,
    /// The mean's standard error. One draw has none.
    pub standard_error: Option<f64>,
    /// Each draw's sum capacity. At a limit there are fewer than were asked for.
    pub capacities: Vec<f64>,
}

impl WirelessSolver {
    /// Solves `draw(0)`, `draw(1)` and so on, `draws` times and at least once, across threads.
    pub fn ergodic<G: Solvable>(
        &self,
        draws: u64,
        draw: impl Fn(u64) -> Result<G, GameError> + Sync,
    ) -> Result<Ergodic, SolveError> {
        const BATCH: u64 = 4096;
        let (referee, draws) = (Referee::new(&self.stopping)?, draws.max(1));
        let solve = |index: u64| -> Result<_, SolveError> {
            if index > 0 && referee.is_out_of_time() {
                return Ok(None);
            }
            let mut game = draw(index)?;
            let solution = self.clone().stopping(referee.left()).equilibrium(&game)?;
            let is_whole = index == 0 || solution.status != Status::Limit;
            Ok(is_whole.then(|| {
                (game.potential(solution.profile.flat()), solution.gap, solution.iterations)
            }))
        };
        let (mut capacities, mut gap, mut iterations) = (Vec::new(), 0.0f64, 0);
        for first in (0..draws).step_by(BATCH as usize) {
            if capacities.len() as u64 != first {
                break;
            }
            let batch: Vec<_> = (first..draws.min(first + BATCH))
                .into_par_iter()
                .map(solve)
                .collect::<Result<_, _>>()?;
            for (capacity, own_gap, steps) in batch.into_iter().map_while(|solved| solved) {
                capacities.push(capacity);
                (gap, iterations) = (gap.max(own_gap), iterations + steps);
            }
        }
        let count = capacities.len() as f64;
        let capacity = capacities.iter().sum::<f64>() / count;
        let squares: f64 = capacities.iter().map(|each| (each - capacity).powi(2)).sum();
        Ok(Ergodic {
            status: if capacities.len() as u64 == draws {
                referee.status(gap)
            } else {
                Status::Limit
            },
            gap,
            iterations,
            seconds: referee.seconds(),
            sum_capacity: capacity,
            standard_error: (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt()),
            capacities,
        })
    }
}
