use gamedyn_core::{Profile, Status};
use serde::{Deserialize, Serialize};

/// A profile, and how near it is to an equilibrium.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// Why the solver stopped.
    pub status: Status,
    /// The profile's [gap](gamedyn_analysis::gap), computed from the profile itself.
    #[serde(with = "crate::unbounded")]
    pub gap: f64,
    /// The steps and pivots that were taken.
    pub iterations: usize,
    /// The time that they took.
    pub seconds: f64,
    /// The best profile that was found.
    pub profile: Profile,
}
