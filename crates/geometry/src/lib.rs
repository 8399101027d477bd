//! Strategy sets, the regularisers that turn scores into strategies on them, and their metrics.
//!
//! A regulariser F gives the choice map ∇F\*(y) = argmax ⟨y, x⟩ − F(x), and the metric ∇²F.
//!
//! | Regulariser | F | Sets | Choice on a simplex |
//! |---|---|---|---|
//! | [`Euclidean`] | ½‖x‖² | any | the projection |
//! | [`Entropy`] | Σ x ln x | simplex, budget, box (Fermi–Dirac), orthant | logit |
//! | [`Tsallis`] | −Σ xᵠ / (q(1 − q)) | simplex, budget, box | ((1 − q)(μ − y))^(−1/(1 − q)) |
//! | [`Burg`] | −Σ ln x | simplex, budget, box | 1 / (μ − y) |
//!
//! With the default `faer` feature, a `Spectrahedron` holds Hermitian matrices, on whose eigenvalues the same
//! regularisers act: entropy is then `VonNeumann`'s.
//!
//! [`Product`] joins sets, [`Sum`] joins regularisers, and [`Hessian`] is a regulariser's metric.
//! An [`AnyRegularizer`] is any of the above, chosen at run time by its [`Family`].
//!
//! ```
//! use gamedyn_core::Regularizer;
//! use gamedyn_geometry::{Entropy, Simplex};
//!
//! let entropy = Entropy::new(Simplex::new(2, 8.0)?)?;
//! let mut strategy = [0.0; 2];
//! entropy.choice(&[3f64.ln(), 0.0], &mut strategy);
//! assert!((strategy[0] - 6.0).abs() < 1e-14);
//! # Ok::<(), gamedyn_geometry::GeometryError>(())
//! ```

/// Saves a type as the arguments of its constructor, so that loading checks them again.
macro_rules! saved_as {
    ($kind:ty, $parts:ty, $take_apart:expr, $build:expr $(, $($generic:tt)*)?) => {
        impl<$($($generic)* + serde::Serialize)?> serde::Serialize for $kind {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let take_apart: fn(&Self) -> $parts = $take_apart;
                take_apart(self).serialize(serializer)
            }
        }

        impl<'de, $($($generic)* + serde::Deserialize<'de>)?> serde::Deserialize<'de> for $kind {
            fn deserialize<S: serde::Deserializer<'de>>(source: S) -> Result<Self, S::Error> {
                let build: fn($parts) -> Result<Self, crate::GeometryError> = $build;
                build(<$parts>::deserialize(source)?).map_err(serde::de::Error::custom)
            }
        }
    };
}

mod error;
#[cfg(feature = "faer")]
pub mod hermitian;
pub mod manifold;
mod metrics;
mod regularizers;
mod sets;

pub use error::GeometryError;
pub use manifold::Manifold;
pub use metrics::{Hessian, Shahshahani};
pub use regularizers::{
    AnyRegularizer, Burg, Entropy, Euclidean, Family, FermiDirac, Kernel, Separable, Sum, Tsallis,
    kernels,
};
pub use sets::{Ball, Bounds, Budget, Product, Set, Simplex};

#[cfg(feature = "faer")]
pub use {
    regularizers::{Frobenius, Spectral, VonNeumann},
    sets::Spectrahedron,
};
