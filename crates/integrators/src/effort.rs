use serde::{Deserialize, Serialize};

/// The work that an integration took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Effort {
    /// The steps that were accepted.
    pub steps: u64,
    /// The evaluations of the field.
    pub evaluations: u64,
}
