//! Simultaneous water-filling, damped, and with Anderson's acceleration.
//!
//! All users' work is then two large matrix products and small kernels in vector lanes. The iteration runs
//! on the aims, before their projection, so every extrapolated point is feasible.

use gamedyn_core::sup_distance;

use super::filling::Task;
use super::uplink::Uplink;
use super::watch::Watch;
use crate::anderson::Anderson;
use crate::stopping::Referee;

/// Iterates until the gap is reached, or has not halved in `patience` steps. Gives the gap and the steps.
pub(super) fn run(uplink: &mut Uplink, patience: usize, referee: &Referee) -> (f64, usize) {
    let (mut anderson, mut watch, mut step) = (Anderson::new(12), Watch::default(), 1.0);
    let (mut mark, mut marked_at, mut steps) = (f64::INFINITY, 0, 0);
    // The best point so far, its capacity, and whether the point on trial is a plain step from it.
    let (mut kept, mut capacity, mut is_plain) =
        (uplink.users.clone(), uplink.receiver.capacity(), true);
    uplink.run(Task::Aim(step));
    loop {
        let point = uplink.users.aims.clone();
        uplink.run(Task::Project);
        uplink.listen();
        steps += 1;
        let is_kept = uplink.receiver.capacity() >= capacity * (1.0 - 1e-14);
        if is_kept {
            capacity = uplink.receiver.capacity();
            kept.covariances.copy_from_slice(&uplink.users.covariances);
            kept.gradients.copy_from_slice(&uplink.users.gradients);
        }
        uplink.run(Task::Aim(step));
        let change = sup_distance(&point, &uplink.users.aims);
        if watch.is_due(change, referee) {
            let gap = watch.note(change, uplink.gap());
            if gap < 0.5 * mark {
                (mark, marked_at) = (gap, steps);
            }
            if gap <= referee.target() || steps > marked_at + patience || referee.is_out_of_time() {
                return (gap, steps);
            }
        }
        let guess = anderson.extrapolate(&point, &uplink.users.aims);
        if is_kept {
            is_plain = guess.is_none();
            uplink.users.aims = guess.unwrap_or(std::mem::take(&mut uplink.users.aims));
        } else {
            if std::mem::replace(&mut is_plain, true) {
                step /= 2.0;
                anderson.forget();
            }
            uplink.users.covariances.copy_from_slice(&kept.covariances);
            uplink.users.gradients.copy_from_slice(&kept.gradients);
            uplink.run(Task::Aim(step));
        }
    }
}
