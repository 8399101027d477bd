//! What happens near a KKT point: whether a player can still gain, and whether the flow returns.

use faer::Mat;
use gamedyn_analysis::Stability;
use gamedyn_core::Game;
use gamedyn_core::vector::scale;
use gamedyn_geometry::manifold::{Interior, Kind};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::finish::softness;
use super::state::State;

/// A multiplier or a curvature this small, on the player's scale, may be 0.
const SLIGHT: f64 = 1e-8;
/// The most variables of a game whose flow is linearised.
const LARGEST_DIM: usize = 1500;

/// The softness that holds the equalities, and the `active` inequalities that really push.
fn firm(state: &State, active: &[bool]) -> Vec<f64> {
    let is_firm = |row: usize| {
        state.kinds[row] == Kind::Equality || (active[row] && state.price(row).abs() > SLIGHT)
    };
    softness(&Vec::from_iter((0..active.len()).map(is_firm)))
}

/// Whether each player's Lagrangian is strictly concave along the constraints that push.
pub(super) fn is_strict(state: &mut State, active: &[bool]) -> bool {
    state.curve();
    let softness = firm(state, active);
    // Second derivatives say nothing at a kink.
    state.factor(-SLIGHT, &softness, true) && !state.game.has_jumps()
}

/// A strictly feasible point close by to which one player gains by moving, and that gain on its scale.
///
/// It looks both ways along directions of least curvature, which inverse iteration finds.
pub(super) fn escape(state: &mut State, active: &[bool]) -> Option<(Vec<f64>, f64)> {
    let (softness, game) = (firm(state, active), state.game);
    let mut damping = SLIGHT;
    while !state.factor(damping, &softness, true) && damping < 1e30 {
        damping *= 3.0;
    }
    let (mut random, mut interior) = (ChaCha8Rng::seed_from_u64(0), Interior::new(game.manifold()));
    let mut utilities = state.now.utilities.clone();
    // What is left of an equality could pass for a gain.
    let noise = if state.kinds.contains(&Kind::Equality) { 1e-11 } else { 1e-17 };
    for iterations in [12, 3, 1, 1] {
        let mut direction =
            Vec::from_iter(state.units.iter().map(|unit| unit * random.random_range(-1.0..1.0)));
        for _ in 0..iterations {
            direction
                .iter_mut()
                .enumerate()
                .for_each(|(at, change)| *change *= state.stiffness(at));
            state.equations.solve(&mut direction, &mut vec![0.0; active.len()]);
            for own in game.layout().ranges() {
                let length = own
                    .clone()
                    .map(|at| (direction[at] / state.units[at]).abs())
                    .fold(1e-100, f64::max);
                scale(&mut direction[own], 1.0 / length);
            }
        }
        for (length, (player, own)) in [0.03, -0.03, 1e-3, -1e-3, 0.3, -0.3, 3e-5, -3e-5]
            .into_iter()
            .flat_map(|length| game.layout().ranges().enumerate().map(move |own| (length, own)))
        {
            let mut point = state.now.x.clone();
            own.clone().for_each(|at| point[at] += length * direction[at]);
            if !interior.approach(&mut point, 1e-10) {
                continue;
            }
            let mut alone = state.now.x.clone();
            alone[own.clone()].copy_from_slice(&point[own]);
            game.utility_function().evaluate(&alone, &mut utilities);
            let (before, scale) = (state.now.utilities[player], state.scales[player]);
            if utilities[player] - before > noise * scale + 1e-14 * before.abs() {
                return Some((point, (utilities[player] - before) / scale));
            }
        }
    }
    None
}

/// The stability of a rest point under the generalised replicator.
pub(super) fn stability(state: &mut State, active: &[bool], is_strict: bool) -> Stability {
    let (dim, is_alone) = (state.units.len(), state.scales.len() == 1);
    if is_alone && is_strict {
        // The player's own payoff is then a Lyapunov function.
        return Stability::Stable;
    }
    // A slack g changes at the rate −z·g.
    let inequalities =
        (0..active.len()).filter(|&row| active[row] && state.kinds[row] != Kind::Equality);
    let mut signs = Vec::from_iter(inequalities.map(|row| -state.price(row) / SLIGHT));
    if dim > LARGEST_DIM || state.game.has_jumps() {
        return Stability::Undecided;
    }
    let slacks = Vec::from_iter(
        active
            .iter()
            .zip(&state.now.values)
            .map(|(&is_active, &value)| if is_active { 0.0 } else { value }),
    );
    state.curve();
    state.equations.factor_metric(&slacks);
    let mut response = |columns: &mut Mat<f64>| {
        (0..dim).for_each(|column| {
            state.equations.solve(columns.col_as_slice_mut(column), &mut vec![0.0; slacks.len()])
        })
    };
    let (mut moves, mut mobility) = (Mat::zeros(dim, dim), Mat::identity(dim, dim));
    state.hessian.iter().for_each(|&(row, column, entry)| moves[(row, column)] -= entry);
    response(&mut moves);
    response(&mut mobility);
    // The columns of the mobility span the face. Within it the flow is linear in `moves`.
    let Ok(spread) = mobility.self_adjoint_eigen(faer::Side::Lower) else {
        return Stability::Undecided;
    };
    let top = spread.S()[dim - 1].max(1e-100);
    let held = spread.S().column_vector().iter().take_while(|&&value| value <= 1e-13 * top).count();
    let face = spread.U().subcols(held, dim - held);
    let within = face.transpose() * &moves * face;
    if held < dim {
        let Ok(values) = within.eigenvalues() else { return Stability::Undecided };
        let typical = top * (0..dim).map(|at| state.stiffness(at)).fold(f64::INFINITY, f64::min);
        signs.extend(
            values.iter().map(|value| value.re / (SLIGHT * within.norm_max().max(1e-3 * typical))),
        );
    }
    match (signs.iter().all(|&sign| sign < -1.0), signs.iter().all(|&sign| sign > 1.0)) {
        (true, _) => Stability::Stable,
        (_, true) => Stability::Unstable,
        _ if signs.iter().any(|&sign| sign > 1.0) => Stability::Saddle,
        _ => Stability::Undecided,
    }
}
