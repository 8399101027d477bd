//! The stationary distribution of a Markov chain.

use gamedyn_core::vector::{add_scaled, scale, sum_by};
use gamedyn_core::vectorized;

/// Writes a p whose flows balance: Σᵢ pᵢ·ratesᵢⱼ = pⱼ Σᵢ ratesⱼᵢ. `rates` runs row by row, and is used up.
///
/// It is Grassmann, Taksar and Heyman's elimination. That never subtracts, so tiny rates stay exact.
pub(super) fn stationary(rates: &mut [f64], shares: &mut [f64]) {
    let count = shares.len();
    let mut first = 0;
    vectorized(
        #[inline(always)]
        || {
            for state in (1..count).rev() {
                let (earlier, row) = rates.split_at_mut(state * count);
                let exit = sum_by([&row[..state]], |[rate]| rate);
                if exit < 1e-300 {
                    // Nothing leads from here to an earlier state, so those can all be empty.
                    first = state;
                    break;
                }
                scale(&mut row[..state], 1.0 / exit);
                shares[state] = exit;
                for other in earlier.chunks_exact_mut(count) {
                    let through = other[state];
                    add_scaled(&mut other[..state], through, &row[..state]);
                }
            }
        },
    );
    shares[..first].fill(0.0);
    shares[first] = 1.0;
    for state in first + 1..count {
        let inflow: f64 =
            (first..state).map(|from| shares[from] * rates[from * count + state]).sum();
        let exit = std::mem::replace(&mut shares[state], inflow);
        // The shares so far add up to 1 again.
        shares[state] /= exit + inflow;
        scale(&mut shares[first..state], exit / (exit + inflow));
    }
}
