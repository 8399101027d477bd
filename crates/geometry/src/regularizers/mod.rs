//! Regularisers.

mod cell;
mod euclidean;
pub mod kernels;
mod separable;
#[cfg(feature = "faer")]
mod spectral;
mod standard;
mod sum;

pub use euclidean::Euclidean;
pub use kernels::Kernel;
pub use separable::{Burg, Entropy, FermiDirac, Separable, Tsallis};
#[cfg(feature = "faer")]
pub use spectral::{Frobenius, Spectral, VonNeumann};
pub use standard::{Family, Standard};
pub use sum::Sum;
