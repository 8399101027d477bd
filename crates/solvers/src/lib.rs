//! The fastest way to a certified equilibrium, for each kind of game.
//!
//! A profile x is an equilibrium if ⟨Φ(x), z − x⟩ ≤ 0 for all z. A result's *gap* is the largest such gain
//! on a scale that does not depend on units, and is always computed from the point that is returned.
//!
//! | Games | Module |
//! |---|---|
//! | Traffic on road networks | [`roads`] |
//! | Finitely many actions: Nash and correlated equilibria | [`finite`] |
//! | Population and continuous games; convex minimisation | [`convex`] |
//! | Power on channels and antennas | [`wireless`] |
//! | Smooth payoffs on curved sets; constrained optimisation | [`nonlinear`] |
//!
//! ```
//! use gamedyn_games::congestion::braess;
//! use gamedyn_solvers::roads::RoadSolver;
//!
//! let solution = RoadSolver::new().equilibrium(&braess())?;
//! assert!(solution.gap <= 1e-10);
//! assert!((solution.total_cost - 552.0).abs() < 1e-6);
//! # Ok::<(), gamedyn_solvers::SolveError>(())
//! ```

mod anderson;
pub mod convex;
mod error;
mod finisher;
pub mod finite;
mod linear;
mod logit;
mod newton;
pub mod nonlinear;
pub mod roads;
mod solution;
mod stopping;
mod unbounded;
pub mod wireless;

pub use error::SolveError;
pub use logit::{LogitEquilibrium, LogitPath};
pub use solution::Solution;
pub use stopping::{Progress, Stopping};
