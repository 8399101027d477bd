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
//! [`Product`] joins sets, [`Sum`] joins regularisers, and [`Hessian`] is a regulariser's metric.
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

mod error;
mod metrics;
mod regularizers;
mod sets;

pub use error::GeometryError;
pub use metrics::{Hessian, Shahshahani};
pub use regularizers::{
    Burg, Entropy, Euclidean, FermiDirac, Kernel, Separable, Sum, Tsallis, kernels,
};
pub use sets::{Ball, Bounds, Budget, Product, Set, Simplex};
