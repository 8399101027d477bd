//! Newton's method for an equilibrium on any sets, which also settles which constraints bind.
//!
//! With x = Π(z), the equilibria are the zeros of z − x − γΦ(x): Robinson's normal map. Φ is then only
//! evaluated on the sets, and a strategy that is not used is exactly 0.

use faer::linalg::solvers::{Solve, SolveLstsq};
use faer::{Col, Mat, MatRef};
use gamedyn_core::vector::add_scaled;
use gamedyn_core::{ConvexGame, Domain, Game, extent};

use crate::stopping::Referee;

/// The most coordinates for a method that factors the whole Jacobian.
pub(crate) const LARGEST_DIM: usize = 3000;
const MOST_STEPS: usize = 100;

/// I − (`shift`·I + Γ∇Φ)·D at `profile`, for each player's rate in Γ, and a symmetric D that `slope` applies
/// to one player's part of a direction.
pub(crate) fn linearize<G: Game>(
    game: &mut G,
    profile: &[f64],
    (shift, rates): (f64, &[f64]),
    slope: impl Fn(&G, usize, &[f64], &mut [f64]),
) -> Mat<f64> {
    let dim = profile.len();
    let mut jacobian = vec![0.0; dim * dim];
    game.jacobian(profile, &mut jacobian);
    let (mut transpose, mut row) =
        (transposed(MatRef::from_column_major_slice(&jacobian, dim, dim)), vec![0.0; dim]);
    for (own, rate) in game.layout().ranges().zip(rates) {
        for index in own {
            for (entry, slope) in row.iter_mut().zip(transpose.col_as_slice(index)) {
                // The slope in an unused strategy may be infinite, and then has no effect.
                *entry = if slope.is_finite() { -rate * slope } else { 0.0 };
            }
            row[index] -= shift;
            let result = transpose.col_as_slice_mut(index);
            for (player, part) in game.layout().ranges().enumerate() {
                slope(game, player, &row[part.clone()], &mut result[part]);
            }
            result[index] += 1.0;
        }
    }
    transposed(transpose.as_ref())
}

/// It goes by tiles, which stay in the cache.
fn transposed(square: MatRef<f64>) -> Mat<f64> {
    const TILE: usize = 16;
    let (dim, mut result) = (square.nrows(), Mat::zeros(square.nrows(), square.nrows()));
    for first in (0..dim).step_by(TILE) {
        let width = TILE.min(dim - first);
        result.subrows_mut(first, width).copy_from(square.subcols(first, width).transpose());
    }
    result
}

/// Writes each player's projection of `point`.
pub(crate) fn project(game: &impl ConvexGame, point: &[f64], profile: &mut [f64]) {
    for (set, own) in game.sets().iter().zip(game.layout().ranges()) {
        set.project(&point[own.clone()], &mut profile[own]);
    }
}

/// x + γΦ(x).
fn pushed(game: &mut impl Game, rates: &[f64], profile: &[f64]) -> Vec<f64> {
    let (mut pushed, mut payoffs) = (profile.to_vec(), profile.to_vec());
    game.incentives(0.0, profile, &mut payoffs);
    for (own, &rate) in game.layout().ranges().zip(rates) {
        add_scaled(&mut pushed[own.clone()], rate, &payoffs[own]);
    }
    pushed
}

/// A point z, its projection, and the normal map there.
struct Iterate {
    outer: Vec<f64>,
    profile: Vec<f64>,
    residual: Vec<f64>,
}

impl Iterate {
    fn new(game: &mut impl ConvexGame, rates: &[f64], outer: Vec<f64>) -> Self {
        let (mut profile, mut residual) = (outer.clone(), outer.clone());
        project(game, &outer, &mut profile);
        add_scaled(&mut residual, -1.0, &pushed(game, rates, &profile));
        Self { outer, profile, residual }
    }

    /// Each coordinate's unit. That of a hopeless strategy is large, so that its loss drowns nothing.
    fn units(&self, game: &impl ConvexGame) -> Vec<f64> {
        let players = game.sets().iter().zip(game.layout().ranges());
        let units = players.flat_map(|(set, own)| {
            let size = extent(set, &self.profile[own.clone()]);
            own.map(move |index| size.max((self.outer[index] - self.profile[index]).abs()))
        });
        units.collect()
    }

    fn scaled_residual(&self, units: &[f64]) -> Col<f64> {
        Col::from_fn(units.len(), |index| self.residual[index] / units[index])
    }
}

/// The point to which Newton's method leads from `start`, and its steps. Each player's rate γ should make
/// γΦ vary about as much as its strategy does.
pub(crate) fn finish(
    game: &mut impl ConvexGame,
    start: &[f64],
    rates: &[f64],
    referee: &Referee,
) -> (Vec<f64>, usize) {
    let outer = pushed(game, rates, start);
    let (mut now, mut slow_steps) = (Iterate::new(game, rates, outer), 0);
    for steps in 0..MOST_STEPS {
        let is_over = slow_steps == 4 || referee.is_out_of_time();
        let Some((next, share)) = (!is_over).then(|| step(game, rates, &now)).flatten() else {
            return (now.profile, steps);
        };
        (now, slow_steps) = (next, slow_steps + usize::from(share > 0.8));
    }
    (now.profile, MOST_STEPS)
}

/// A better iterate, and the share of the residual that is left there.
///
/// Where the equations are singular, as on a continuum of equilibria, it is Levenberg and Marquardt's.
fn step<G: ConvexGame>(game: &mut G, rates: &[f64], now: &Iterate) -> Option<(Iterate, f64)> {
    let units = now.units(game);
    let residual = now.scaled_residual(&units);
    let (dim, size) = (units.len(), residual.norm_l2());
    if !residual.is_all_finite() || residual.norm_max() <= 2e-16 {
        return None;
    }
    let slope = |game: &G, player: usize, direction: &[f64], slope: &mut [f64]| {
        let own = game.layout().range(player);
        game.sets()[player].project_slope(
            &now.outer[own.clone()],
            &now.profile[own],
            direction,
            slope,
        );
    };
    let slopes = linearize(game, &now.profile, (1.0, rates), slope);
    let slopes =
        Mat::from_fn(dim, dim, |row, column| slopes[(row, column)] * (units[column] / units[row]));
    let mut attempt = |change: &Col<f64>, length: f64| {
        let moved = (0..dim).map(|index| now.outer[index] - length * units[index] * change[index]);
        let next = change.is_all_finite().then(|| Iterate::new(game, rates, moved.collect()))?;
        let left = next.scaled_residual(&units);
        let share = left.norm_l2() / size;
        (left.is_all_finite() && share < 1.0 - 0.1 * length).then_some((next, share))
    };
    let plain = slopes.partial_piv_lu().solve(&residual);
    let found = [1.0, 0.5, 0.25].into_iter().find_map(|length| attempt(&plain, length));
    if found.is_some() || residual.norm_max() <= 1e-14 {
        return found;
    }
    let padded = Col::from_fn(2 * dim, |row| if row < dim { residual[row] } else { 0.0 });
    [size.min(1e-3), 0.1 * size.sqrt(), size.sqrt()].into_iter().find_map(|damping| {
        let entry = |row: usize, column: usize| match row.checked_sub(dim) {
            None => slopes[(row, column)],
            Some(row) => damping * f64::from(row == column),
        };
        let damped = Mat::from_fn(2 * dim, dim, entry).qr().solve_lstsq(&padded);
        [1.0, 0.25].into_iter().find_map(|length| attempt(&damped, length))
    })
}
