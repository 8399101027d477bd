//! Learning in rounds. Each learner is a [`Learner`]: ask for its action, then report the payoffs.
//!
//! | Learner | Sets | Its bound is on |
//! |---|---|---|
//! | [`MirrorDescent`], with exponential weights and smooth fictitious play | Any | External regret |
//! | [`RegretMatching`]: plain, plus or predictive | Simplex | External regret |
//! | [`FictitiousPlay`] | Simplex | Nothing |
//! | [`PerturbedLeader`], [`Exp3`] | Simplex | Expected external regret |
//! | [`BlumMansour`] | Simplex | Swap regret |
//! | [`StoltzLugosi`] | Simplex | Internal regret |
//! | [`HartMasColell`] | Simplex | Nothing, but internal regret vanishes |
//!
//! By default none depends on the payoffs' unit or, on a simplex, on an offset that may change every
//! round; [`Exp3`] is told their range. All can be saved with serde, and go on exactly as they would have.
//!
//! ```
//! use gamedyn_core::Learner;
//! use gamedyn_dynamics::learners::MirrorDescent;
//!
//! let mut learner = MirrorDescent::exponential_weights(3)?;
//! let mut earned = 0.0;
//! for _ in 0..1000 {
//!     earned += learner.action()[1];
//!     learner.observe(&[0.0, 1.0, 0.0])?;
//! }
//! assert!(1000.0 - earned <= learner.regret_bound().unwrap().total);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any;
mod exp3;
mod hart_mas_colell;
mod internal;
mod leaders;
mod mirror_descent;
mod pure;
mod regret_matching;
mod schedule;
mod stationary;

pub use any::AnyLearner;
pub use exp3::Exp3;
#[cfg(doc)]
use gamedyn_core::Learner;
pub use hart_mas_colell::HartMasColell;
pub use internal::{BlumMansour, StoltzLugosi};
pub use leaders::{FictitiousPlay, PerturbedLeader};
pub use mirror_descent::{Foresight, MirrorDescent, Update};
pub(crate) use pure::draw;
pub use regret_matching::{Matching, RegretMatching};
pub use schedule::Schedule;

use gamedyn_core::PayoffError;

use crate::DynamicsError;

/// The most alternatives for a learner that keeps a number for each pair of them.
pub const MOST_PAIRED: usize = 2000;

/// Equal probabilities on `count` alternatives.
fn uniform(count: usize) -> Result<Vec<f64>, DynamicsError> {
    DynamicsError::positive("number of actions", count as f64).map(|size| vec![1.0 / size; count])
}

fn check_paired(count: usize) -> Result<(), DynamicsError> {
    if count <= MOST_PAIRED {
        Ok(())
    } else {
        Err(DynamicsError::TooManyActions { most: MOST_PAIRED, found: count })
    }
}

/// Checks the `payoffs`, and that the `lengths` of a state that may have been loaded agree with them.
#[inline(always)]
fn check<const N: usize>(lengths: [usize; N], payoffs: &[f64]) -> Result<(), PayoffError> {
    match lengths.iter().all(|&len| len == lengths[0] && len > 0) {
        true => PayoffError::check(lengths[0], payoffs),
        false => Err(PayoffError::Damaged),
    }
}
