//! Distributions over outcomes: the Hannan set and the correlated equilibria.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par};
use gamedyn_core::vector::sum_by;
use gamedyn_core::{Profile, Real};
use gamedyn_games::{FiniteGame, Outcomes};
use serde::{Deserialize, Serialize};

use crate::AnalysisError;
use crate::outer_sum::OuterSum;

/// Which deviations from a distribution over outcomes must not pay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Concept {
    /// Playing one action whenever another is drawn: a correlated equilibrium.
    Correlated,
    /// Playing one action always: a coarse correlated equilibrium. These make up the Hannan set.
    Coarse,
}

/// Each player's largest gain from one deviation of `concept`, under a `distribution` over the outcomes.
///
/// Under the average joint play of a run these are its average internal and external regrets.
pub fn deviation_gains(
    game: &FiniteGame,
    distribution: &[f64],
    concept: Concept,
) -> Result<Vec<f64>, AnalysisError> {
    let outcomes = game.outcomes();
    let is_distribution = distribution.len() == outcomes.count()
        && distribution.iter().all(|&chance| chance >= 0.0)
        && (sum_by([distribution], |[chance]| chance) - 1.0).abs() <= 1e-6;
    if !is_distribution {
        return Err(AnalysisError::Distribution(outcomes.count()));
    }
    Ok((0..outcomes.players())
        .map(|player| largest_gain(game, player, distribution, concept))
        .collect())
}

fn largest_gain(game: &FiniteGame, player: usize, distribution: &[f64], concept: Concept) -> f64 {
    let (outcomes, payoffs) = (game.outcomes(), game.relative_payoffs(player));
    let (count, stride) = (outcomes.actions(player), outcomes.stride(player));
    // Only the actions that are drawn, and the others' choices that are met, take part.
    let (mut is_drawn, mut is_met) = (vec![false; count], vec![false; outcomes.count() / count]);
    for (block, is_met) in distribution.chunks(stride * count).zip(is_met.chunks_mut(stride)) {
        for (run, is_drawn) in block.chunks(stride).zip(&mut is_drawn) {
            for (&chance, is_met) in run.iter().zip(&mut *is_met) {
                (*is_drawn, *is_met) = (*is_drawn | (chance > 0.0), *is_met | (chance > 0.0));
            }
        }
    }
    let firsts =
        Vec::from_iter(outcomes.firsts(player).zip(is_met).filter(|met| met.1).map(|met| met.0));
    let drawn = Vec::from_iter((0..count).filter(|&action| is_drawn[action]));
    let (mut totals, mut values) = (vec![0.0; count], None);
    // A few choices of the others at a time stay in the cache.
    for firsts in firsts.chunks(256) {
        let payoffs = Mat::from_fn(count, firsts.len(), |action, rest| {
            payoffs[firsts[rest] + action * stride]
        });
        let chances = Mat::from_fn(drawn.len(), firsts.len(), |index, rest| {
            distribution[firsts[rest] + drawn[index] * stride]
        });
        if concept == Concept::Correlated {
            let values = values.get_or_insert_with(|| Mat::zeros(count, drawn.len()));
            matmul(values, Accum::Add, &payoffs, chances.transpose(), 1.0, Par::Seq);
            continue;
        }
        for rest in 0..firsts.len() {
            let (own, chances) = (payoffs.col_as_slice(rest), chances.col_as_slice(rest));
            let mass = sum_by([chances], |[chance]| chance);
            let earned: f64 =
                drawn.iter().zip(chances).map(|(&action, chance)| chance * own[action]).sum();
            totals.iter_mut().zip(own).for_each(|(total, payoff)| *total += mass * payoff - earned);
        }
    }
    let Some(values) = values else { return f64::largest(&totals) };
    let gain = |(index, &action): (usize, &usize)| {
        f64::largest(values.col_as_slice(index)) - values[(action, index)]
    };
    drawn.iter().enumerate().map(gain).fold(0.0, f64::max)
}

/// The largest of the [`deviation_gains`], over that player's [range of payoffs](super::payoff_ranges).
/// It is 0 exactly for the equilibria of `concept`.
pub fn joint_gap(
    game: &FiniteGame,
    distribution: &[f64],
    concept: Concept,
) -> Result<f64, AnalysisError> {
    Ok(super::gap::relative(deviation_gains(game, distribution, concept)?, game))
}

/// The average joint play of a run, in memory that does not grow with its length.
#[derive(Clone, Debug)]
pub struct JointPlay {
    outcomes: Outcomes,
    /// The players before this one index the rows of `sum`, and the others its columns.
    split: usize,
    sum: OuterSum,
    rounds: u64,
}

impl JointPlay {
    /// No rounds of `game` yet.
    pub fn new(game: &FiniteGame) -> Self {
        let outcomes = game.outcomes().clone();
        let sides =
            |split: usize| [outcomes.stride(split), outcomes.count() / outcomes.stride(split)];
        let split = (1..=outcomes.players())
            .min_by_key(|&split| sides(split).iter().sum::<usize>())
            .unwrap_or(1);
        Self { sum: OuterSum::new(sides(split)[0], sides(split)[1]), outcomes, split, rounds: 0 }
    }

    /// Adds a round at `profile`. `pure` has the action of each player known to have played a single one.
    pub fn observe(
        &mut self,
        profile: &Profile,
        pure: &[Option<usize>],
    ) -> Result<(), AnalysisError> {
        let outcome = self.outcomes.of(pure);
        if let Some(count) = outcome.and_then(|outcome| self.sum.entries().get_mut(outcome)) {
            *count += 1.0;
        } else {
            let expected = (0..self.outcomes.players()).map(|player| self.outcomes.actions(player));
            let found = || profile.strategies().map(<[f64]>::len);
            if !expected.clone().eq(found()) {
                return Err(AnalysisError::Layout {
                    what: "profile",
                    expected: expected.collect(),
                    found: found().collect(),
                });
            }
            self.sum.add(|rows, columns| {
                append_product(profile.strategies().take(self.split), rows);
                append_product(profile.strategies().skip(self.split), columns);
            });
        }
        self.rounds += 1;
        Ok(())
    }

    /// The share of the rounds so far at each outcome.
    pub fn distribution(&mut self) -> Vec<f64> {
        let rounds = self.rounds.max(1) as f64;
        self.sum.flush().iter().map(|count| count / rounds).collect()
    }

    /// Each player's average strategy so far.
    pub fn average_profile(&mut self) -> Profile {
        let distribution = self.distribution();
        let strategies = (0..self.outcomes.players()).map(|player| {
            let mut strategy = vec![0.0; self.outcomes.actions(player)];
            let runs =
                distribution.chunks(self.outcomes.stride(player)).zip((0..strategy.len()).cycle());
            runs.for_each(|(run, action)| strategy[action] += run.iter().sum::<f64>());
            strategy
        });
        Vec::from_iter(strategies).into()
    }
}

/// Appends the probability of each combination of the `strategies`' actions.
#[inline]
fn append_product<'a>(mut strategies: impl Iterator<Item = &'a [f64]>, list: &mut Vec<f64>) {
    let start = list.len();
    list.extend_from_slice(strategies.next().unwrap_or(&[1.0]));
    for strategy in strategies {
        let known = list.len() - start;
        (1..strategy.len()).for_each(|_| list.extend_from_within(start..start + known));
        for (block, &chance) in list[start..].chunks_mut(known).zip(strategy) {
            gamedyn_core::vector::scale(block, chance);
        }
    }
}
