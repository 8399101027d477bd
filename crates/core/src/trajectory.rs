use serde::{Deserialize, Serialize};

use crate::Profile;

/// The profiles that a run visited, with their times.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trajectory {
    samples: Vec<(f64, Profile)>,
}

impl Trajectory {
    /// Adds a sample at the end.
    pub fn push(&mut self, time: f64, profile: Profile) {
        self.samples.push((time, profile));
    }

    /// Each time with its profile, earliest first.
    pub fn samples(&self) -> &[(f64, Profile)] {
        &self.samples
    }
}
