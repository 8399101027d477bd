//! The constraints of the correlated and the coarse correlated equilibria.

use gamedyn_analysis::{Concept, dominated_actions, payoff_ranges};
use gamedyn_core::vector::extremes;
use gamedyn_core::{Columns, Layout, vectorized, with_scratch};
use gamedyn_games::{FiniteGame, Outcomes};

use crate::linear::Constraints;

/// A column for each outcome, and a row for each deviation with what it loses there. The last two rows say
/// that the probabilities add up to 1.
///
/// A correlated deviation is an action that is drawn and one that replaces it. A coarse one has only the second.
pub(super) struct Deviations {
    outcomes: Outcomes,
    concept: Concept,
    /// Each player's rows.
    layout: Layout,
    /// Each player's payoffs over their range, with a column for each own action.
    payoffs: Vec<Columns>,
    /// The same, with a column for each choice of the others.
    alternatives: Vec<Columns>,
    /// The probability that one unit of each column stands for. It keeps the entries within ±1.
    pub units: Vec<f64>,
    pub floors: Vec<f64>,
}

impl Deviations {
    /// The number of rows, without building them.
    pub(super) fn count(game: &FiniteGame, concept: Concept) -> Layout {
        let power = if concept == Concept::Correlated { 2 } else { 1 };
        Layout::new(game.actions().into_iter().map(|count| count.pow(power)))
    }

    pub(super) fn new(game: &FiniteGame, concept: Concept) -> Self {
        let (outcomes, layout) = (game.outcomes().clone(), Self::count(game, concept));
        let (mut units, mut floors, mut payoffs) = (vec![1.0f64; outcomes.count()], vec![], vec![]);
        for (player, (range, dominated)) in
            payoff_ranges(game).into_iter().zip(dominated_actions(game)).enumerate()
        {
            let (table, stride) = (game.relative_payoffs(player), outcomes.stride(player));
            let firsts = Vec::from_iter(outcomes.firsts(player));
            let kept = Vec::from_iter((0..dominated.len()).filter(|&action| !dominated[action]));
            let at = |first: usize, action: usize| {
                (table[first + action * stride] - table[first + kept[0] * stride]) / range
            };
            for &first in &firsts {
                let [least, most] =
                    extremes(&Vec::from_iter(kept.iter().map(|&action| at(first, action))));
                for action in 0..dominated.len() {
                    let (own, unit) = (at(first, action), &mut units[first + action * stride]);
                    *unit = unit.min(1.0 / (own - least).max(most - own));
                }
            }
            // Deviating to a dominated action need not be ruled out.
            let floor = |&is_dominated: &bool| if is_dominated { -1e200 } else { 0.0 };
            floors.extend(dominated.iter().map(floor).cycle().take(layout.range(player).len()));
            payoffs.push(Columns::from_fn(firsts.len(), dominated.len(), |rest, action| {
                at(firsts[rest], action)
            }));
        }
        floors.extend([1.0, -1.0]);
        let transpose = |(player, own): (usize, &Columns)| {
            Columns::from_fn(outcomes.actions(player), own.column(0).len(), |action, rest| {
                own.column(action)[rest]
            })
        };
        let alternatives = payoffs.iter().enumerate().map(transpose).collect();
        Self { outcomes, concept, layout, payoffs, alternatives, units, floors }
    }

    /// The action of `player` at `outcome`, the number of the others' choice, and the first row that applies.
    #[inline]
    fn locate(&self, player: usize, outcome: usize) -> [usize; 3] {
        let (stride, count) = (self.outcomes.stride(player), self.outcomes.actions(player));
        let (later, earlier) = (outcome / stride, outcome % stride);
        let skipped = if self.concept == Concept::Correlated { later % count * count } else { 0 };
        [later % count, later / count * stride + earlier, self.layout.range(player).start + skipped]
    }

    /// Adds the losses of `player` from the weighted `replacements`, at the outcomes with a `drawn` action.
    fn add_losses(
        &self,
        player: usize,
        drawn: impl Iterator<Item = usize>,
        replacements: &[(usize, f64)],
        sum: &mut [f64],
    ) {
        let (stride, payoffs) = (self.outcomes.stride(player), &self.payoffs[player]);
        let (block, weight) =
            (self.outcomes.stride(player + 1), replacements.iter().map(|term| term.1).sum::<f64>());
        with_scratch(payoffs.column(0).len(), |instead| {
            payoffs.accumulate(replacements.iter().copied(), instead);
            vectorized(
                #[inline(always)]
                || {
                    for action in drawn {
                        let (sum, own) = (&mut sum[action * stride..], payoffs.column(action));
                        let add = |(sum, (own, instead)): (&mut f64, (&f64, &f64))| {
                            *sum += weight * own - instead
                        };
                        if stride == 1 {
                            sum.iter_mut()
                                .step_by(block)
                                .zip(own.iter().zip(&*instead))
                                .for_each(add);
                            continue;
                        }
                        let runs = own.chunks_exact(stride).zip(instead.chunks_exact(stride));
                        for (sum, (own, instead)) in sum.chunks_mut(block).zip(runs) {
                            sum.iter_mut().zip(own.iter().zip(instead)).for_each(add);
                        }
                    }
                },
            );
        });
    }
}

impl Constraints for Deviations {
    fn shape(&self) -> [usize; 2] {
        [self.floors.len(), self.units.len()]
    }

    fn entry(&self, row: usize, outcome: usize) -> f64 {
        let Some(player) = self.layout.ranges().position(|rows| rows.contains(&row)) else {
            return self.floors[row] * self.units[outcome];
        };
        let ([action, rest, first], payoffs) =
            (self.locate(player, outcome), &self.payoffs[player]);
        match row.checked_sub(first).filter(|&other| other < self.outcomes.actions(player)) {
            Some(other) => {
                (payoffs.column(action)[rest] - payoffs.column(other)[rest]) * self.units[outcome]
            }
            None => 0.0,
        }
    }

    fn add_rows(&self, terms: &[(usize, f64)], sum: &mut [f64]) {
        let mut terms = terms.to_vec();
        terms.sort_unstable_by_key(|term| term.0);
        let mut terms = &terms[..];
        with_scratch(sum.len(), |losses| {
            for (player, rows) in self.layout.ranges().enumerate() {
                let (count, own);
                (count, (own, terms)) = (
                    self.outcomes.actions(player),
                    terms.split_at(terms.partition_point(|term| term.0 < rows.end)),
                );
                let drawn = |term: &(usize, f64)| (term.0 - rows.start) / count;
                for group in own.chunk_by(|a, b| drawn(a) == drawn(b)) {
                    let action = drawn(&group[0]);
                    let first = rows.start + action * count;
                    let replacements =
                        Vec::from_iter(group.iter().map(|&(row, weight)| (row - first, weight)));
                    let drawn = if self.concept == Concept::Correlated {
                        action..action + 1
                    } else {
                        0..count
                    };
                    self.add_losses(player, drawn, &replacements, losses);
                }
            }
            let total: f64 = terms.iter().map(|&(row, weight)| weight * self.floors[row]).sum();
            vectorized(
                #[inline(always)]
                || {
                    for ((sum, loss), unit) in sum.iter_mut().zip(&*losses).zip(&self.units) {
                        *sum += (loss + total) * unit;
                    }
                },
            );
        });
    }

    fn add_columns(&self, terms: &[(usize, f64)], sum: &mut [f64]) {
        vectorized(
            #[inline(always)]
            || {
                for &(outcome, weight) in terms {
                    let chance = weight * self.units[outcome];
                    for (player, alternatives) in self.alternatives.iter().enumerate() {
                        let [action, rest, first] = self.locate(player, outcome);
                        let payoffs = alternatives.column(rest);
                        let own = payoffs[action];
                        for (sum, other) in sum[first..].iter_mut().zip(payoffs) {
                            *sum += chance * (own - other);
                        }
                    }
                    sum[self.layout.dim()] += chance;
                    sum[self.layout.dim() + 1] -= chance;
                }
            },
        );
    }
}
