//! Cheapest routes from many origins under changing costs: the kernel under the solvers.
//!
//! It is a customisable contraction hierarchy (Dibbelt, Strasser and Wagner), searched in sweeps
//! as in PHAST (Delling, Goldberg, Nowatzyk and Werneck).
//!
//! 1. Once per network, the [`Hierarchy`] ranks the nodes and adds shortcuts, so that some cheapest
//!    route always climbs in rank and then descends, whatever the costs.
//! 2. Once per set of costs, the [`Router`] prices the shortcuts.
//! 3. [`Trees`] sweeps up and down for a [`Batch`] of eight origins, one in each vector lane.
//!
//! A route comes out as a handful of [`Segments`], each of which stands for a fixed run of links.
//! These are kernels: they trust that their arguments come from the same network.

mod batch;
mod elimination;
mod hierarchy;
mod loops;
mod router;
mod segments;
mod trees;

pub use batch::{Batch, Target};
pub use hierarchy::Hierarchy;
pub use router::Router;
pub use segments::Segments;
pub use trees::Trees;

/// The origins that are searched together: one cache line of costs for each node.
const LANES: usize = 8;

/// Stands for no vertex, arc or segment.
const NONE: u32 = u32::MAX;
