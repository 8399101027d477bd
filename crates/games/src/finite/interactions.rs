//! How one player's payoffs depend on each other player's action, with all the rest at their strategies.

use std::borrow::Cow;

use gamedyn_core::Layout;

use super::products::multiply;

/// Writes the rows of `player` in the Jacobian, from its `table`. That takes about three passes over it.
pub(super) fn write_slopes(
    table: &[f64],
    layout: &Layout,
    player: usize,
    profile: &[f64],
    jacobian: &mut [f64],
) {
    let own = layout.range(player);
    let others = || (0..layout.players()).rev().filter(|&other| other != player);
    // Summing over later players first leaves the place of each earlier one as it is.
    let sum_over = |tensor: &[f64], other: usize| {
        let stride: usize = layout.ranges().take(other).map(|range| range.len()).product();
        let strategy = &profile[layout.range(other)];
        let mut sums = vec![0.0; tensor.len() / strategy.len()];
        for (block, sums) in tensor.chunks(stride * strategy.len()).zip(sums.chunks_mut(stride)) {
            multiply(block, false, strategy, sums);
        }
        sums
    };
    let mut tensor = Cow::from(table);
    for other in others() {
        let earlier = others().filter(|&third| third < other);
        let pair = earlier.fold(Cow::from(&*tensor), |rest, third| sum_over(&rest, third).into());
        let columns = layout.range(other);
        let [down, across] = if player < other { [1, own.len()] } else { [columns.len(), 1] };
        for (index, column) in columns.enumerate() {
            let slopes = pair[index * across..].iter().step_by(down);
            jacobian[column * profile.len()..][own.clone()]
                .iter_mut()
                .zip(slopes)
                .for_each(|(to, from)| *to = *from);
        }
        tensor = sum_over(&tensor, other).into();
    }
}
