//! Learning dynamics and certified equilibria in games.
//!
//! A game gives each player a payoff gradient Φ(x). Players who add up Φ into scores y, and play
//! x = ∇F\*(y) for a regulariser F, follow a learning dynamic; an equilibrium is a profile at which
//! ⟨Φ(x), z − x⟩ ≤ 0 for all z. This crate re-exports the others, each of which also works alone.
//!
//! ```
//! use gamedyn::games::congestion::braess;
//! use gamedyn::solvers::roads::RoadSolver;
//!
//! let anarchy = RoadSolver::new().price_of_anarchy(&braess())?;
//! assert!((anarchy.price - 552.0 / 498.0).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default `cli` feature builds the `gamedyn` command. A library can turn it off.

/// The matrices of the wireless games.
pub use faer;
pub use gamedyn_analysis as analysis;
/// The whole of the shared vocabulary, with the lanes and the scratch memory that fast kernels use.
pub use gamedyn_core as core;
pub use gamedyn_core::{
    Bandit, ConvexGame, Convexity, Domain, DynRegularizer, Flow, Game, Layout, Learner, Limit,
    Metric, Norm, ParseProfileError, PayoffError, Potential, Profile, RegretBound, RegretKind,
    Regularizer, Shape, Smoothness, Status, Trajectory, VectorField, player_gains, vector,
};
pub use gamedyn_dynamics as dynamics;
pub use gamedyn_formats as formats;
pub use gamedyn_formula as formula;
pub use gamedyn_games as games;
pub use gamedyn_geometry as geometry;
pub use gamedyn_integrators as integrators;
pub use gamedyn_plot as plot;
pub use gamedyn_solvers as solvers;
/// The graphs of road networks.
#[cfg(feature = "petgraph")]
pub use petgraph;
