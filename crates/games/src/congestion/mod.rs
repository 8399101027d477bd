//! Congestion games on directed multigraphs.
//!
//! A [`Network`] has links with [`Latency`] functions φ. Each vehicle [`Class`] k has trips, and
//! pays φ(y) + toll factorₖ · toll + distance factorₖ · length on a link. The load y adds up the
//! classes' flows in car equivalents, and so do the total cost, the potential and the gap.
//!
//! A [`CongestionGame`] has too many routes to list. Restricted to a [`RouteSet`] it becomes a
//! [`RouteGame`], on which the learning dynamics run.

mod classics;
mod demand;
mod error;
mod game;
mod generators;
#[cfg(feature = "petgraph")]
mod graph;
mod latency;
mod network;
mod quadrature;
mod reach;
mod route;
mod route_game;
mod route_set;
pub mod shortest;

pub use classics::{braess, pigou};
pub use demand::{Class, Pair, Traffic, Trip};
pub use error::{CongestionError, Unreachable};
pub use game::CongestionGame;
pub use generators::{City, gravity_trips};
pub use latency::{Latency, LatencyFunction};
pub use network::{Link, Network, NodeId};
pub use route::{PairCost, Route, RouteMatcher};
pub use route_game::RouteGame;
pub use route_set::RouteSet;
