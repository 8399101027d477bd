//! Regularisers.

mod cell;
mod euclidean;
pub mod kernels;
mod separable;
mod standard;
mod sum;

pub use euclidean::Euclidean;
pub use kernels::Kernel;
pub use separable::{Burg, Entropy, FermiDirac, Separable, Tsallis};
pub use standard::{Family, Standard};
pub use sum::Sum;
