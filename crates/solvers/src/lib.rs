//! The fastest way to a certified equilibrium, for each kind of game.
//!
//! A result's gap is always computed from the point that is returned. For [`roads`] it is the
//! total cost over the cost of cheapest routes, minus 1, which is 0 at a Wardrop equilibrium.
//!
//! ```
//! use gamedyn_games::congestion::braess;
//! use gamedyn_solvers::roads::RoadSolver;
//!
//! let solution = RoadSolver::new().equilibrium(&braess())?;
//! assert!(solution.gap <= 1e-10);
//! assert!((solution.total_cost - 552.0).abs() < 1e-6);
//! # Ok::<(), gamedyn_games::congestion::CongestionError>(())
//! ```

pub mod roads;
mod stopping;

pub use stopping::{Progress, Stopping};
