//! Strategy sets, and the regularisers that turn scores into strategies on them.
//!
//! On the [`Simplex`] {x ≥ 0, Σx = ρ}, the [`Entropy`] F(x) = Σ x ln(x/ρ) has the choice map
//! ∇F\*(y) = ρ·logit(y), which is the rule of exponential learning.
//!
//! ```
//! use gamedyn_core::Regularizer;
//! use gamedyn_geometry::{Entropy, Simplex};
//!
//! let entropy = Entropy::new(Simplex::new(2, 8.0)?);
//! let mut strategy = [0.0; 2];
//! entropy.choice(&[3f64.ln(), 0.0], &mut strategy);
//! assert!((strategy[0] - 6.0).abs() < 1e-14);
//! # Ok::<(), gamedyn_geometry::GeometryError>(())
//! ```

mod entropy;
mod error;
mod simplex;

pub use entropy::Entropy;
pub use error::GeometryError;
pub use simplex::Simplex;
