//! Convex sets.

mod ball;
mod bounds;
mod budget;
mod product;
mod set;
mod simplex;
#[cfg(feature = "faer")]
mod spectrahedron;

pub use ball::Ball;
pub use bounds::Bounds;
pub use budget::Budget;
pub use product::Product;
pub use set::Set;
pub use simplex::Simplex;
#[cfg(feature = "faer")]
pub use spectrahedron::Spectrahedron;

/// A point this near a face, relative to the set's size, is on it: rounding cannot tell.
const ON_FACE: f64 = 1e-14;
