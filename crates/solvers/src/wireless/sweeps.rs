//! The classic baselines on antennas: water-filling in turn, and all at once.

use faer::linalg::matmul::matmul;
use faer::{Accum, Mat, Par, c64};
use gamedyn_core::{Status, sup_distance, vectorized};
use gamedyn_geometry::hermitian;

use super::filling::Task;
use super::small::Small;
use super::uplink::{Uplink, columns, multiply, write_products};
use super::watch::Watch;
use crate::stopping::Referee;

/// Sweeps until the `referee` ends it. Gives why, the gap and the sweeps.
pub(super) fn run(
    uplink: &mut Uplink,
    is_in_turn: bool,
    referee: &mut Referee,
) -> (Status, f64, usize) {
    let (mut watch, mut sweeps) = (Watch::default(), 0);
    let inverse_of =
        |uplink: &Uplink| uplink.receiver.whitener().adjoint() * uplink.receiver.whitener();
    let mut inverse = inverse_of(uplink);
    loop {
        let before = uplink.users.covariances.clone();
        if is_in_turn {
            sweep(uplink, &mut inverse, &before);
        } else {
            [Task::Aim(1.0), Task::Project].into_iter().for_each(|task| uplink.run(task));
            uplink.listen();
        }
        sweeps += 1;
        let change = sup_distance(&before, &uplink.users.covariances);
        // Updates to the inverse lose all accuracy while strong signals still move far.
        if watch.is_due(change, referee)
            || (change > 1e-2 && uplink.receiver.whitener().norm_max() > 0.5)
        {
            if is_in_turn {
                uplink.listen();
                inverse = inverse_of(uplink);
            }
            let gap = watch.note(change, uplink.gap());
            if let Some(status) = referee.verdict(sweeps, gap, || -uplink.receiver.capacity()) {
                return (status, gap, sweeps);
            }
        }
    }
}

/// Each user replies in turn. With A = WH, a change Δ of its covariance takes A(I + ΔV)⁻¹ΔAᴴ from W = S⁻¹.
fn sweep(uplink: &mut Uplink, inverse: &mut Mat<c64>, before: &[f64]) {
    let Uplink { channels, antennas, users, teams, .. } = uplink;
    let (mut heard, mut weighed, mut system) = (Mat::new(), Mat::new(), Small::<f64>::new(0));
    let (mut product, mut weights) = (Mat::new(), Mat::new());
    for (user, team) in teams.iter_mut().enumerate() {
        let (channel, own) = (columns(channels, antennas, user), users.layout.range(user));
        let size = channel.ncols();
        if system.size != size {
            [heard, weighed] = [(); 2].map(|()| Mat::zeros(channel.nrows(), size));
            [product, weights] = [(); 2].map(|()| Mat::zeros(size, size));
            system = Small::new(size);
        }
        multiply(inverse.as_ref(), channel, heard.as_mut());
        write_products(
            (channels, antennas.range(user)),
            (&heard, 0..size),
            &mut users.gradients[own.clone()],
        );
        [Task::Aim(1.0), Task::Project].into_iter().for_each(|task| team.run(task, users));

        users.aims[own.clone()]
            .iter_mut()
            .zip(own.clone())
            .for_each(|(change, at)| *change = users.covariances[at] - before[at]);
        let change = hermitian::matrix(&users.aims[own.clone()]);
        multiply(
            change.as_ref(),
            hermitian::matrix(&users.gradients[own]).as_ref(),
            product.as_mut(),
        );
        let places = || (0..size).flat_map(|row| (0..size).map(move |column| (row, column)));
        for (entry, at) in system.entries.iter_mut().zip(places()) {
            *entry = [product[at].re + f64::from(at.0 == at.1), product[at].im];
        }
        vectorized(
            #[inline(always)]
            || system.invert(),
        );
        system
            .entries
            .iter()
            .zip(places())
            .for_each(|(&[re, im], at)| product[at] = c64::new(re, im));
        multiply(product.as_ref(), change.as_ref(), weights.as_mut());
        multiply(heard.as_ref(), weights.as_ref(), weighed.as_mut());
        if weights.is_all_finite() {
            matmul(
                inverse.as_mut(),
                Accum::Add,
                &weighed,
                heard.adjoint(),
                c64::from(-1.0),
                Par::Seq,
            );
        }
    }
}
