//! The dual simplex method. Run on the dual polyhedron, it is the primal method too.

use gamedyn_core::vector::{add_scaled, first_largest};
use gamedyn_core::{Real, vectorized};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::Basis;
use crate::stopping::Referee;

/// How far below 0 a variable or a reduced cost may be, in a program whose numbers are about 1.
const TOLERANCE: f64 = 1e-13;
const LEAST_PIVOT: f64 = 1e-9;

/// Where the method ended: at an optimum, unless time or precision ran out.
pub(crate) struct Vertex {
    /// x ≥ 0.
    pub primal: Vec<f64>,
    /// The rows' multipliers y ≥ 0.
    pub dual: Vec<f64>,
    pub pivots: usize,
    /// The tight rows, and the columns in use.
    pub basis: [Vec<usize>; 2],
}

/// Minimises ⟨`costs`, x⟩ on {x ≥ 0, Gx ≥ `floors`}, from any `basis`.
///
/// Each phase raises the costs until they suit the basis, by random amounts so that no pivots tie, and then
/// makes the vertex feasible. The next phase does the same to the dual, with the true costs as its floors.
pub(crate) fn minimize(
    mut basis: Basis,
    costs: &[f64],
    floors: &[f64],
    referee: &Referee,
) -> Vertex {
    let negated = |values: &[f64]| Vec::from_iter(values.iter().map(|value| -value));
    let (mut costs, mut floors) = (costs.to_vec(), floors.to_vec());
    let (mut random, mut pivots) = (ChaCha8Rng::seed_from_u64(0), 0);
    let mut phase = 0;
    loop {
        let (values, mut reduced) = (basis.values(&floors), basis.reduced(&costs));
        let is_optimal = values.iter().chain(&reduced).all(|&value| value >= -TOLERANCE);
        if is_optimal || phase == 16 || referee.is_out_of_time() {
            let positive = |values: &[f64]| values.iter().map(|value| value.max(0.0)).collect();
            let mut sides = [positive(&values[..costs.len()]), positive(&reduced[costs.len()..])];
            sides.rotate_left(phase % 2);
            let [primal, dual] = sides;
            let mut basis = [basis.tight, basis.used];
            basis.rotate_left(phase % 2);
            return Vertex { primal, dual, pivots, basis };
        }
        let noise = (1e-8 * 0.1f64.powi(phase as i32)).max(TOLERANCE);
        reduced
            .iter_mut()
            .for_each(|cost| *cost = cost.abs() + noise * random.random_range(1.0..2.0));
        pivots += make_feasible(&mut basis, &floors, values, reduced, referee);
        basis.flip();
        (costs, floors, phase) = (negated(&floors), negated(&costs), phase + 1);
    }
}

/// Pivots until no variable is negative, and keeps the `reduced` costs from becoming so. Gives the pivots.
fn make_feasible(
    basis: &mut Basis,
    floors: &[f64],
    mut values: Vec<f64>,
    mut reduced: Vec<f64>,
    referee: &Referee,
) -> usize {
    let ([rows, columns], count) = (basis.shape(), values.len());
    let [mut slopes, mut edge, mut overlaps, mut scores] = [(); 4].map(|()| vec![0.0; count]);
    // Dual steepest edge: each basic variable's squared slope in the right-hand side.
    let mut weights = vec![1.0; count];
    let most = 1000 + 200 * rows.min(columns);
    for pivots in 0..most {
        if basis.drift > 1e-10 && pivots % 8 == 0 {
            basis.invert();
            values = basis.values(floors);
        }
        let Some(leaving) = most_infeasible(&values, &weights, &mut scores) else { return pivots };
        if referee.is_out_of_time() {
            return pivots;
        }
        basis.slopes(leaving, &mut slopes);
        let Some(entering) = cheapest(&slopes, &reduced, &mut scores) else {
            // Both programs here are feasible, so a variable that nothing raises is only rounding.
            values[leaving] = 0.0;
            continue;
        };
        basis.edge(entering, &mut edge);
        let pivot = edge[leaving];
        if pivot < 0.5 * slopes[entering] {
            basis.invert();
            return pivots;
        }

        overlaps.fill(0.0);
        let mut own = f64::from(leaving >= columns);
        for slack in basis.tight.iter().map(|row| columns + row) {
            overlaps[slack] = -slopes[slack];
            own += slopes[slack] * slopes[slack];
        }
        basis.restore(&mut overlaps);
        let (rise, price) = (-values[leaving] / pivot, reduced[entering].max(0.0) / pivot);
        vectorized(
            #[inline(always)]
            || {
                let reciprocal = 1.0 / pivot;
                for ((weight, change), overlap) in weights.iter_mut().zip(&edge).zip(&overlaps) {
                    let ratio = change * reciprocal;
                    let updated = *weight + ratio * (ratio * own - 2.0 * overlap);
                    *weight = updated.larger(1e-3 * *weight);
                }
                add_scaled(&mut values, rise, &edge);
                add_scaled(&mut reduced, -price, &slopes);
            },
        );
        (values[entering], values[leaving]) = (rise, 0.0);
        (reduced[leaving], weights[entering]) = (price, own / (pivot * pivot));
        basis.exchange([entering, leaving], &edge, &slopes);
    }
    most
}

fn most_infeasible(values: &[f64], weights: &[f64], scores: &mut [f64]) -> Option<usize> {
    vectorized(
        #[inline(always)]
        || {
            for ((score, &value), weight) in scores.iter_mut().zip(values).zip(weights) {
                *score = if value < -TOLERANCE { value * value / weight } else { -1.0 };
            }
            Some(first_largest(scores)).filter(|&best| scores[best] >= 0.0)
        },
    )
}

/// Harris's ratio test: the largest slope among those that are cheapest to within the tolerance.
fn cheapest(slopes: &[f64], reduced: &[f64], scores: &mut [f64]) -> Option<usize> {
    vectorized(
        #[inline(always)]
        || {
            for ((score, &slope), cost) in scores.iter_mut().zip(slopes).zip(reduced) {
                let value = slope / (cost.larger(0.0) + 0.5 * TOLERANCE);
                *score = if slope > LEAST_PIVOT { value } else { 0.0 };
            }
            let best = f64::largest(scores);
            for ((score, &slope), cost) in scores.iter_mut().zip(slopes).zip(reduced) {
                *score = if slope >= best * cost { slope } else { 0.0 };
            }
            (best > 0.0).then(|| first_largest(scores))
        },
    )
}
