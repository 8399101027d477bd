//! Zero-sum games: learning finds nearly the right supports, and the simplex method corrects them.

use gamedyn_core::vector::{add_scaled, extremes, sum_by};
use gamedyn_core::{Columns, Learner, dot};
use gamedyn_dynamics::learners::{Matching, RegretMatching};
use gamedyn_games::FiniteGame;

use super::reduction::{safest, to_probabilities};
use super::{Candidate, SolveError};
use crate::linear::{self, Basis, Constraints, Dense};
use crate::stopping::Referee;

/// Up to this many actions on the smaller side, pivoting from nothing is faster.
const SMALL: usize = 40;

/// Whether two players' payoffs add up to a constant, in some units and to within rounding.
pub(super) fn is_strictly_opposed(game: &FiniteGame) -> bool {
    if game.outcomes().players() != 2 {
        return false;
    }
    let tables = [0, 1].map(|player| game.relative_payoffs(player));
    let [[least, most], [other_least, other_most]] = tables.map(extremes);
    let ratio = (most - least) / (other_most - other_least);
    let first = tables[0][0] + ratio * tables[1][0];
    // Each outcome is held to its own size, or one huge payoff would hide all the others.
    let fault = |[a, b]: [f64; 2]| {
        f64::from(u8::from(
            (a + ratio * b - first).abs() > 1e-14 * (a.abs() + tables[0][0].abs() + first.abs()),
        ))
    };
    ratio.is_normal() && sum_by(tables, fault) == 0.0
}

/// Both players' optimal strategies, from the linear program min Σx with Bᵀx ≥ 1, where B is the first
/// player's matrix, shifted so that its value is at least 1.
pub(super) fn solve(game: &FiniteGame, referee: &Referee) -> Result<Candidate, SolveError> {
    let (payoffs, [own, other]) =
        (game.relative_payoffs(0), [0, 1].map(|p| game.outcomes().actions(p)));
    let mut secured = safest(game, 0).1;
    let (floor, reply) = (extremes(&secured)[0], safest(game, 1).0);
    let ceiling = extremes(&payoffs[reply * own..][..own])[1];
    // Unlike the range of payoffs, this unit ignores a disastrous action.
    let median = *secured.select_nth_unstable_by((other - 1) / 2, f64::total_cmp).1;
    let unit = (ceiling.max(median) - floor).max(f64::MIN_POSITIVE);
    let matrix = Dense::from_fn(other, own, |j, i| (payoffs[j * own + i] - floor) / unit + 1.0);

    let (mut supports, mut rounds) = <([Vec<usize>; 2], usize)>::default();
    if own.min(other) > SMALL {
        let mut play = SelfPlay::new(&matrix)?;
        // Rounds cost less than pivots, and about this many leave few pivots to take.
        while rounds < 32 + play.support_size() / 2 && !referee.is_out_of_time() {
            (0..16).try_for_each(|_| play.round())?;
            rounds += 16;
            if play.gap() <= 0.5 * referee.target() - 1e-8 {
                break;
            }
        }
        if play.gap() <= 0.5 * referee.target() - 1e-8 || referee.is_out_of_time() {
            return Ok(Candidate { weights: play.sums.concat(), iterations: rounds });
        }
        supports = play.supports();
    }
    let [used, tight] = supports;
    let basis = Basis::new(&matrix, tight, used);
    let vertex = linear::minimize(basis, &vec![1.0; own], &vec![1.0; other], referee);
    Ok(Candidate {
        weights: [vertex.primal, vertex.dual].concat(),
        iterations: rounds + vertex.pivots,
    })
}

/// Predictive regret matching in turns, on payoffs in single precision. Round k has the weight k³.
struct SelfPlay {
    /// Each player's payoffs, with a column for each of the other's actions.
    replies: [Columns<f32>; 2],
    learners: [RegretMatching; 2],
    /// The weighted sums of each player's strategies, and of the payoffs that it faced.
    sums: [Vec<f64>; 2],
    faced: [Vec<f64>; 2],
    payoffs: [Vec<f64>; 2],
    rounds: f64,
    weight: f64,
}

impl SelfPlay {
    fn new(matrix: &Dense) -> Result<Self, SolveError> {
        let [other, own] = matrix.shape();
        let single = |payoff: f64| (payoff - 1.5).clamp(-1e4, 1e4) as f32;
        let zeros = [own, other].map(|count| vec![0.0; count]);
        let learner = |count| RegretMatching::new(count, Matching::Predictive);
        Ok(Self {
            replies: [
                Columns::from_fn(own, other, |i, j| single(matrix.rows.column(j)[i])),
                Columns::from_fn(other, own, |j, i| -single(matrix.columns.column(i)[j])),
            ],
            learners: [learner(own)?, learner(other)?],
            sums: zeros.clone(),
            faced: zeros.clone(),
            payoffs: zeros,
            rounds: 0.0,
            weight: 0.0,
        })
    }

    fn round(&mut self) -> Result<(), SolveError> {
        self.rounds += 1.0;
        let weight = self.rounds.powi(3);
        self.weight += weight;
        for (player, other) in [(0, 1), (1, 0)] {
            let (strategy, payoffs) = (self.learners[other].action(), &mut self.payoffs[player]);
            self.replies[player].multiply(strategy, payoffs);
            add_scaled(&mut self.sums[other], weight, strategy);
            add_scaled(&mut self.faced[player], weight, payoffs);
            let observed = self.learners[player].observe(payoffs);
            observed.map_err(|_| gamedyn_analysis::AnalysisError::NotFinite)?;
        }
        Ok(())
    }

    /// The duality gap of the average strategies.
    fn gap(&self) -> f64 {
        self.faced.iter().map(|faced| extremes(faced)[1]).sum::<f64>() / self.weight
    }

    fn support_size(&self) -> usize {
        let count =
            |learner: &RegretMatching| learner.action().iter().filter(|&&x| x > 0.0).count();
        count(&self.learners[0]).min(count(&self.learners[1]))
    }

    /// Equally many actions of each player: those whose probability most outweighs their loss.
    fn supports(&self) -> [Vec<usize>; 2] {
        let merits = [0, 1].map(|player| {
            let mut strategy = self.sums[player].clone();
            to_probabilities(&mut strategy);
            let earned = dot(&strategy, &self.faced[player]);
            let losses = Vec::from_iter(self.faced[player].iter().map(|payoff| earned - payoff));
            // Probabilities and losses are each measured by their own average.
            let in_use = self.support_size() as f64;
            let unused = (strategy.len() as f64 - in_use).max(1.0);
            let rate =
                unused / in_use / losses.iter().map(|loss| loss.abs()).sum::<f64>().max(1e-300);
            Vec::from_iter(strategy.iter().zip(losses).map(|(x, loss)| x - rate * loss))
        });
        let positive = merits.iter().flatten().filter(|&&merit| merit > 0.0).count();
        let size = (positive / 2).min(merits[0].len()).min(merits[1].len());
        merits.map(|merits| {
            let mut actions = Vec::from_iter(0..merits.len());
            actions.sort_by(|&a, &b| merits[b].total_cmp(&merits[a]));
            actions.truncate(size);
            actions.sort_unstable();
            actions
        })
    }
}
