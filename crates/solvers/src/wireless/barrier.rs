//! Newton's method on ln det S + μ Σ ln det Qₖ, as μ falls. Nearly equal users do not slow it.
//!
//! A step takes Q = FFᴴ to F(I + X)Fᴴ. In X the Hessian is μI + MᵀM, where MX is the whitened change of S.

use std::f64::consts::FRAC_1_SQRT_2;

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side, c64};
use gamedyn_core::dot;
use gamedyn_core::vector::add_scaled;
use gamedyn_geometry::hermitian::{self, Eigen};

use super::uplink::{Uplink, columns};
use crate::stopping::Referee;

/// The arithmetic of one step, or `None` if its matrices are too large.
pub(super) fn cost(uplink: &Uplink) -> Option<f64> {
    let [rows, columns] =
        [uplink.channels.nrows().pow(2), uplink.users.layout.dim()].map(|count| count as f64);
    (rows * columns <= 2e8 && rows.min(columns) <= 6000.0)
        .then_some(2.0 * rows * columns * rows.min(columns))
}

/// Starts afresh, and ends at the best point that it found. Gives that point's gap, and the steps.
pub(super) fn run(uplink: &mut Uplink, referee: &Referee) -> (f64, usize) {
    uplink.spread();
    let (scale, count) = (uplink.receiver.capacity().min(1.0), uplink.antennas.dim() as f64);
    let (mut best, mut least, mut steps) = (uplink.users.clone(), uplink.gap(), 0);
    let (mut weight, last) =
        (least * scale / count, 0.3 * referee.target().max(1e-14) * scale / count);
    let (mut curvature, mut steps_at_last) = (weight, 0);
    while least > referee.target() && steps < 300 && steps_at_last < 8 && !referee.is_out_of_time()
    {
        let Some((change, decrement)) = direction(uplink, weight, curvature) else { break };
        advance(uplink, &change, weight, decrement);
        let gap = uplink.gap();
        if gap < least {
            (best, least) = (uplink.users.clone(), gap);
        }
        // The first step at a new μ keeps the old one in the Hessian, and so follows the path's tangent.
        (curvature, steps, steps_at_last) =
            (weight, steps + 1, steps_at_last + usize::from(weight <= last));
        if decrement < 0.5 * weight {
            weight = (0.1 * weight).max(last);
        }
    }
    uplink.users = best;
    (least, steps)
}

/// The Newton step X, and the rise that it promises.
fn direction(uplink: &Uplink, weight: f64, curvature: f64) -> Option<(Vec<f64>, f64)> {
    let (layout, receive) = (&uplink.users.layout, uplink.channels.nrows());
    let (mut effects, mut slopes) =
        (Mat::zeros(receive * receive, layout.dim()), vec![0.0; layout.dim()]);
    let mut normals = Vec::new();
    for (user, own) in layout.ranges().enumerate() {
        let factor = uplink.factor(user);
        let (size, heard) =
            (factor.ncols(), columns(&uplink.whitened, &uplink.antennas, user) * factor);
        for (i, j) in (0..size).flat_map(|i| (0..size).map(move |j| (i, j))) {
            let part = if i == j {
                c64::from(0.5)
            } else if i < j {
                c64::from(FRAC_1_SQRT_2)
            } else {
                c64::new(0.0, FRAC_1_SQRT_2)
            };
            let half = heard.col(i.min(j)) * faer::Scale(part) * heard.col(i.max(j)).adjoint();
            hermitian::write(
                (&half + half.adjoint()).as_ref(),
                effects.col_as_slice_mut(own.start + i * size + j),
            );
        }
        let slopes = &mut slopes[own.clone()];
        hermitian::write((heard.adjoint() * &heard).as_ref(), slopes);
        slopes.iter_mut().step_by(size + 1).for_each(|slope| *slope += weight);

        // The trace stays if X is orthogonal to FᴴF.
        let mut normal =
            Col::from_iter(hermitian::coordinates((factor.adjoint() * factor).as_ref()));
        normal /= normal.norm_l2();
        let mut effects = effects.subcols_mut(own.start, own.len());
        effects -= (effects.as_ref() * &normal) * normal.transpose();
        normals.push(Vec::from_iter(normal.iter().copied()));
    }
    let keep_traces = |values: &mut [f64]| {
        for (own, normal) in layout.ranges().zip(&normals) {
            let along = dot(&values[own.clone()], normal);
            add_scaled(&mut values[own], -along, normal);
        }
    };
    (0..2).for_each(|_| keep_traces(&mut slopes));
    let (pull, is_wide) =
        (Col::from_iter(slopes.iter().copied()), effects.ncols() > effects.nrows());
    let mut gram =
        if is_wide { &effects * effects.transpose() } else { effects.transpose() * &effects };
    let curvature = curvature.max(1e-15 * gram.norm_max());
    (0..gram.nrows()).for_each(|index| gram[(index, index)] += curvature);
    let factors = gram.llt(Side::Lower).ok()?;
    let solve = |pull: &Col<f64>| match is_wide {
        true => (pull - effects.transpose() * factors.solve(&effects * pull)) / curvature,
        false => factors.solve(pull),
    };
    let mut change = solve(&pull);
    change += solve(&(&pull - curvature * &change - effects.transpose() * (&effects * &change)));
    let mut change = Vec::from_iter(change.iter().copied());
    keep_traces(&mut change);
    let decrement = dot(&change, &slopes);
    decrement.is_finite().then_some((change, decrement))
}

/// Takes as much of the step as raises the objective, and listens there.
fn advance(uplink: &mut Uplink, change: &[f64], weight: f64, decrement: f64) {
    let layout = uplink.users.layout.clone();
    let eigens = Vec::from_iter(layout.ranges().map(|own| Eigen::new(&change[own])));
    let turned = Vec::from_iter(
        eigens.iter().enumerate().map(|(user, eigen)| uplink.factor(user) * &eigen.vectors),
    );
    let values = || eigens.iter().flat_map(|eigen| &eigen.values);
    let (before, mut length) =
        (uplink.receiver.capacity(), 0.95 / values().fold(0.95, |most, value| (-value).max(most)));
    for _ in 0..30 {
        for ((own, eigen), turned) in layout.ranges().zip(&eigens).zip(&turned) {
            let size = eigen.values.len();
            let mut factor = Mat::from_fn(size, size, |i, j| {
                turned[(i, j)] * (1.0 + length * eigen.values[j]).sqrt()
            });
            factor *= faer::Scale(c64::from(1.0 / factor.norm_l2()));
            hermitian::write(
                (&factor * factor.adjoint()).as_ref(),
                &mut uplink.users.covariances[own.clone()],
            );
            let entries = factor.col_iter().flat_map(|column| column.iter());
            uplink.users.factors[own].iter_mut().zip(entries).for_each(|(to, from)| *to = *from);
        }
        uplink.listen();
        let rise = uplink.receiver.capacity() - before
            + weight * values().map(|value| (length * value).ln_1p()).sum::<f64>();
        if rise >= 0.05 * length * decrement - 1e-14 * before {
            return;
        }
        length /= 2.0;
    }
}
