use serde::{Deserialize, Serialize};

/// Why a run ended. Each comes with a result and that result's true gap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The gap that was asked for was reached.
    Converged,
    /// Time ran out, or the run was interrupted.
    Limit,
    /// More work no longer helps, as when the gap asked for is below rounding error.
    Stalled,
}
