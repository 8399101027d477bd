use gamedyn_core::Profile;
use serde::{Deserialize, Serialize};

/// What was shown about a property.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "finding")]
pub enum Finding {
    /// It holds everywhere, to within rounding.
    Proved,
    /// It fails.
    Refuted {
        /// The profiles at which it does.
        witness: Vec<Profile>,
    },
    /// It held at every sample, which proves nothing.
    NotRefuted {
        /// How many were tried.
        samples: usize,
    },
}

impl Finding {
    /// Whether the property holds everywhere.
    pub fn is_proved(&self) -> bool {
        *self == Self::Proved
    }

    /// Looks for a witness `samples` times.
    pub(crate) fn search(
        samples: usize,
        mut witness: impl FnMut() -> Option<Vec<Profile>>,
    ) -> Self {
        (0..samples)
            .find_map(|_| witness())
            .map_or(Self::NotRefuted { samples }, |witness| Self::Refuted { witness })
    }
}
