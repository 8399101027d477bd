//! Newton's method on the constraints that seem active.

use gamedyn_core::sup_norm;
use gamedyn_core::vector::add_scaled;
use gamedyn_geometry::manifold::Kind;

use super::state::State;
use crate::stopping::Referee;

/// The constraints whose multiplier outweighs their slack.
pub(super) fn likely_active(state: &State) -> Vec<bool> {
    let is_active = |row: usize| {
        state.kinds[row] == Kind::Equality
            || state.price(row).abs() > state.now.values[row] / state.sizes[row]
    };
    (0..state.kinds.len()).map(is_active).collect()
}

/// The softness that holds the `active` constraints, and ignores the others.
pub(super) fn softness(active: &[bool]) -> Vec<f64> {
    active.iter().map(|&is_active| if is_active { 0.0 } else { f64::INFINITY }).collect()
}

/// Moves to a KKT point and gives its active constraints, or stays where it was.
///
/// A small residual is not enough, since a steep valley hides a long way down. The steps must have died too.
pub(super) fn finish(state: &mut State, referee: &Referee) -> Option<Vec<bool>> {
    let (inside, mut active) = (state.now.clone(), likely_active(state));
    let is_slight = state.residual(true) < 1e-10;
    for _ in 0..3 {
        // Without damping a singular Hessian can drown the constraints in rounding.
        // With it the steps die wherever the slope is slight, so it is not tried there.
        let is_settled = [0.0, 1e-8][..if is_slight { 1 } else { 2 }].iter().any(|&damping| {
            state.return_to(&inside);
            settle(state, &active, damping, referee)
        });
        if !is_settled {
            break;
        }
        if state.residual(true) <= referee.target().clamp(1e-13, 1e-10) {
            let inequalities = state
                .now
                .multipliers
                .iter_mut()
                .zip(state.kinds)
                .filter(|(_, kind)| **kind != Kind::Equality);
            inequalities.for_each(|(multiplier, _)| *multiplier = multiplier.max(0.0));
            return Some(active);
        }
        let is_wrong = |row: usize| {
            if active[row] {
                state.price(row) < -1e-12
            } else {
                state.now.values[row] < -1e-12 * state.sizes[row]
            }
        };
        let wrong = Vec::from_iter(
            (0..active.len()).filter(|&row| state.kinds[row] != Kind::Equality && is_wrong(row)),
        );
        if wrong.is_empty() {
            break;
        }
        wrong.into_iter().for_each(|row| active[row] ^= true);
    }
    state.return_to(&inside);
    None
}

/// Solves the KKT equations with the `active` constraints as equalities. Gives whether the steps died.
fn settle(state: &mut State, active: &[bool], damping: f64, referee: &Referee) -> bool {
    for (row, kind) in state.kinds.iter().enumerate() {
        match *kind {
            Kind::Bound { variable, edge, .. } if active[row] => state.now.x[variable] = edge,
            _ if !active[row] => state.now.multipliers[row] = 0.0,
            _ => {}
        }
    }
    let (softness, mut change, mut repricing) =
        (softness(active), state.now.x.clone(), state.now.values.clone());
    let (mut last, mut is_fast) = (0.3, false);
    for count in 0..200 {
        if !state.refresh() {
            state.is_unbounded |= state.now.utilities.contains(&f64::INFINITY);
            return false;
        }
        state.lean_on_bounds(active);
        let faults = (0..active.len())
            .filter(|&row| active[row])
            .map(|row| state.now.values[row] / state.sizes[row]);
        let residual = sup_norm(faults.chain([state.imbalance()]));
        if is_fast && last <= 1e-9 && residual <= 1e-14 || last <= 1e-14 {
            return true;
        }
        state.curve();
        state.factor(damping, &softness, false);
        change.copy_from_slice(&state.now.pull);
        for (row, shortfall) in repricing.iter_mut().enumerate() {
            *shortfall = if matches!(state.kinds[row], Kind::Bound { .. }) {
                0.0
            } else {
                -state.now.values[row]
            };
        }
        state.equations.solve(&mut change, &mut repricing);
        state.steps += 1;
        let length = state.length(&change);
        if length > if count < 2 { 0.3 } else { 0.95 * last }
            || length.is_nan()
            || referee.is_out_of_time()
        {
            // Along a continuum of solutions, rounding alone makes steps.
            return residual <= 1e-13 && length <= 1e-4 || residual <= 1e-11 && last <= 1e-7;
        }
        add_scaled(&mut state.now.multipliers, 1.0, &repricing);
        state
            .now
            .x
            .iter_mut()
            .zip(&change)
            .zip(&state.units)
            .filter(|((_, change), unit)| change.abs() > 1e-150 * **unit)
            .for_each(|((x, change), _)| *x += change);
        (last, is_fast) = (length, length <= 0.1 * last);
    }
    false
}
