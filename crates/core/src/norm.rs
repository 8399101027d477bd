use serde::{Deserialize, Serialize};

use crate::vector::{length_from, sup_norm};

/// A norm on strategies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Norm {
    /// Σ|x|, whose dual is the largest |v|.
    Sum,
    /// √Σx², which is its own dual.
    Euclidean,
}

impl Norm {
    /// The norm of a difference of strategies.
    pub fn of(self, vector: &[f64]) -> f64 {
        match self {
            Self::Sum => vector.iter().map(|x| x.abs()).sum(),
            Self::Euclidean => length_from(0.0, vector),
        }
    }

    /// The dual norm of a vector of payoffs.
    pub fn dual_of(self, covector: &[f64]) -> f64 {
        match self {
            Self::Sum => sup_norm(covector.iter().copied()),
            Self::Euclidean => self.of(covector),
        }
    }
}
