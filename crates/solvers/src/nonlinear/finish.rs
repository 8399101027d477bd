//! Newton's method on the constraints that seem active.

use gamedyn_core::vector::add_scaled;
use gamedyn_core::{dot, sup_norm};
use gamedyn_geometry::manifold::Kind;

use super::state::State;
use crate::stopping::Referee;

/// The curvature, on a player's scale, that stands in where there is next to none.
const DAMPING: f64 = 1e-8;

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
    let mut found = None;
    for _ in 0..3 {
        // Without damping a singular Hessian can drown the constraints in rounding.
        // With it the steps die wherever the slope is slight, so it is not tried there.
        let is_settled = [0.0, DAMPING][..if is_slight { 1 } else { 2 }].iter().any(|&damping| {
            state.return_to(&inside);
            settle(state, &active, damping, referee)
        });
        if !is_settled {
            break;
        }
        if state.residual(true) <= referee.target().clamp(1e-13, 1e-10) {
            found = Some((state.now.clone(), active.clone()));
        }
        // A constraint that is only just broken is still worth another try.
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
    let Some((point, active)) = found else {
        state.return_to(&inside);
        return None;
    };
    state.return_to(&point);
    let inequalities = state
        .now
        .multipliers
        .iter_mut()
        .zip(state.kinds)
        .filter(|(_, kind)| **kind != Kind::Equality);
    inequalities.for_each(|(multiplier, _)| *multiplier = multiplier.max(0.0));
    Some(active)
}

/// How Newton's steps ended.
#[derive(Clone, Copy, PartialEq)]
enum Steps {
    Died,
    /// The residual is only rounding, but the next step would be long.
    Paused,
    Failed,
}

/// Solves the KKT equations with the `active` constraints as equalities. Gives whether that worked.
///
/// Steps pause on a continuum of solutions, but also each time they regain the floor of a narrow, curved valley.
/// Only the utility tells the two apart, so one player goes on for as long as that rises.
fn settle(state: &mut State, active: &[bool], damping: f64, referee: &Referee) -> bool {
    let steps = newton(state, active, damping, referee);
    if steps == Steps::Failed {
        return false;
    }
    // Damped steps die on such a floor as well.
    if state.scales.len() == 1 && (steps == Steps::Paused || damping > 0.0) {
        descend_valley(state, active, referee);
    }
    true
}

/// Moves either way along Newton's direction, and regains the floor by damped steps, while that gains.
fn descend_valley(state: &mut State, active: &[bool], referee: &Referee) {
    let (mut change, mut repricing) = (state.now.x.clone(), state.now.values.clone());
    for _ in 0..100 {
        let best = state.now.clone();
        aim(state, &softness(active), 0.0, &mut change, &mut repricing);
        let longest = (0.1 / state.length(&change)).min(1.0);
        let enough = best.utilities[0] + 1e-14 * best.utilities[0].abs() + 1e-40 * state.scales[0];
        let has_gained = [1.0, -1.0, 0.2, -0.2].into_iter().any(|share| {
            state.now.clone_from(&best);
            add_scaled(&mut state.now.x, share * longest, &change);
            newton(state, active, DAMPING, referee) != Steps::Failed
                && state.now.utilities[0] > enough
                && state.residual(true) <= 1e-13
        });
        if !has_gained {
            return state.return_to(&best);
        }
    }
}

/// Whether one player's Newton step is long and really rises. A steep valley hides that from the residual.
pub(super) fn has_far_to_go(state: &mut State) -> bool {
    let (mut change, mut repricing) = (state.now.x.clone(), state.now.values.clone());
    let softness = softness(&likely_active(state));
    aim(state, &softness, 0.0, &mut change, &mut repricing);
    let length = state.length(&change);
    length > 1e-2 && dot(&state.now.pull, &change) > 1e-11 * length * state.scales[0]
}

/// Writes Newton's `change` of the point, and its `repricing` of the multipliers.
fn aim(
    state: &mut State,
    softness: &[f64],
    damping: f64,
    change: &mut [f64],
    repricing: &mut [f64],
) {
    state.curve();
    state.factor(damping, softness, false);
    change.copy_from_slice(&state.now.pull);
    for ((shortfall, kind), value) in repricing.iter_mut().zip(state.kinds).zip(&state.now.values) {
        *shortfall = if matches!(kind, Kind::Bound { .. }) { 0.0 } else { -value };
    }
    state.equations.solve(change, repricing);
    state.steps += 1;
}

fn newton(state: &mut State, active: &[bool], damping: f64, referee: &Referee) -> Steps {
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
            return Steps::Failed;
        }
        state.lean_on_bounds(active);
        let faults = (0..active.len())
            .filter(|&row| active[row])
            .map(|row| state.now.values[row] / state.sizes[row]);
        let residual = sup_norm(faults.chain([state.imbalance()]));
        if is_fast && last <= 1e-9 && residual <= 1e-14 || last <= 1e-14 {
            return Steps::Died;
        }
        aim(state, &softness, damping, &mut change, &mut repricing);
        let length = state.length(&change);
        if length > if count < 2 { 0.3 } else { 0.95 * last }
            || length.is_nan()
            || referee.is_out_of_time()
        {
            // Along a continuum of solutions, rounding alone makes steps.
            return match residual <= 1e-13 && length <= 1e-4 || residual <= 1e-11 && last <= 1e-7 {
                true if length > 1e-9 => Steps::Paused,
                true => Steps::Died,
                false => Steps::Failed,
            };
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
        // A fall far beyond a square's is no convergence, but a return to a valley's floor.
        (last, is_fast) = (length, (1e-3 * last * last..=0.1 * last).contains(&length));
    }
    Steps::Failed
}
