//! Each action's expected payoff against the other players' mixtures.

use std::ops::Range;

use gamedyn_core::Layout;

use super::products::{Operand, multiply};
use super::table::Table;

/// Writes all players' expected payoffs under `profile`.
#[inline(always)]
pub(super) fn expect<T: Operand>(
    tables: &[Table],
    layout: &Layout,
    scratch: &mut [Vec<T>; 3],
    profile: &[T],
    payoffs: &mut [T],
) {
    if let [first, second] = tables {
        let rows = layout.range(0).len();
        let ((x, y), (row_payoffs, column_payoffs)) =
            (profile.split_at(rows), payoffs.split_at_mut(rows));
        multiply(first.entries(), false, y, row_payoffs);
        return multiply(second.entries(), true, x, column_payoffs);
    }
    let [chances, sums, other_chances] = scratch;
    let count =
        |players: Range<usize>| players.map(|player| layout.range(player).len()).product::<usize>();
    for (player, table) in tables.iter().enumerate() {
        // The table is read once, as a nearly square matrix: the players at its far end are summed over first.
        let (outcomes, mut left) = (table.entries().len(), 0..tables.len());
        let is_from_start = count(0..player) > count(player + 1..tables.len());
        while count(left.clone()).pow(2) > outcomes {
            match is_from_start {
                true if left.start < player => left.start += 1,
                false if left.end > player + 1 => left.end -= 1,
                _ => break,
            }
        }
        let summed = if is_from_start { 0..left.start } else { left.end..tables.len() };
        joint_chances(profile, layout, summed, chances);
        sums.resize(outcomes / chances.len(), T::splat(0.0));
        multiply(table.entries(), is_from_start, chances, sums);

        joint_chances(profile, layout, left.start..player, chances);
        joint_chances(profile, layout, player + 1..left.end, other_chances);
        let own = &mut payoffs[layout.range(player)];
        own.fill(T::splat(0.0));
        for (block, &later) in sums.chunks_exact(chances.len() * own.len()).zip(&*other_chances) {
            for (payoff, run) in own.iter_mut().zip(block.chunks_exact(chances.len())) {
                let mut total = T::splat(0.0);
                for (sum, &chance) in run.iter().zip(&*chances) {
                    total = sum.times_plus(chance, total);
                }
                *payoff = total.times_plus(later, *payoff);
            }
        }
    }
}

/// Writes the probability of each combination of the actions of `players`.
#[inline(always)]
fn joint_chances<T: Operand>(
    profile: &[T],
    layout: &Layout,
    players: Range<usize>,
    chances: &mut Vec<T>,
) {
    chances.clear();
    chances.push(T::splat(1.0));
    for player in players {
        let (known, strategy) = (chances.len(), &profile[layout.range(player)]);
        chances.resize(known * strategy.len(), T::splat(0.0));
        for (action, &chance) in strategy.iter().enumerate().rev() {
            for index in 0..known {
                chances[action * known + index] = chances[index] * chance;
            }
        }
    }
}
