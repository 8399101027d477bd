//! Wardrop equilibria and system optima of congestion games.
//!
//! The default method is learning on each pair's simplex of routes, in the metric of the
//! latencies' slopes. Each round does three things.
//!
//! 1. It finds every pair's cheapest route, which gives the true gap, and adds it if it is new.
//! 2. Each route that is not its pair's main one offers an *exchange* of flow with the main one.
//!    Pairs whose routes differ in the same links make the same exchange, so these are merged.
//! 3. It minimises Beckmann's potential over the merged exchanges, which are few and short.

mod assignment;
mod balance;
mod bundle;
mod chains;
mod difference;
mod exchanges;
mod frank_wolfe;
mod market;
mod solution;
mod solver;
mod tangents;
mod warm_start;

pub use solution::{Anarchy, ClassSolution, RoadSolution};
pub use solver::{Method, RoadSolver};
