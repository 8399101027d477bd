//! Regularisers.

mod cell;
mod euclidean;
pub mod kernels;
mod separable;
mod sum;

pub use euclidean::Euclidean;
pub use kernels::Kernel;
pub use separable::{Burg, Entropy, FermiDirac, Separable, Tsallis};
pub use sum::Sum;

use std::sync::Arc;

use gamedyn_core::AnyRegularizer;

use crate::Set;

impl Set {
    /// The usual regulariser: entropy where that is defined, and the Euclidean one elsewhere.
    pub fn usual_regularizer(&self) -> AnyRegularizer {
        match Entropy::new(self.clone()) {
            Ok(entropy) => Arc::new(entropy),
            Err(_) => Arc::new(Euclidean(self.clone())),
        }
    }
}
