//! Regularisers.

mod any;
mod cell;
mod euclidean;
pub mod kernels;
mod separable;
#[cfg(feature = "faer")]
mod spectral;
mod sum;

pub use any::{AnyRegularizer, Family};
pub use euclidean::Euclidean;
pub use kernels::Kernel;
pub use separable::{Burg, Entropy, FermiDirac, Separable, Tsallis};
#[cfg(feature = "faer")]
pub use spectral::{Frobenius, Spectral, VonNeumann};
pub use sum::Sum;
