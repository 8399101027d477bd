//! Learning dynamics, each written once for every game and set where it is defined.
//!
//! In a [`ScoreFlow`] each player adds up payoffs, y' = Φ(x), and plays x = ∇F\*(η(t)·y) for a
//! regulariser F and a rate η. With entropy on a simplex this is exponential learning, and the shares
//! follow the replicator equation x' = ηx(Φ − ⟨x, Φ⟩). In a [`DirectFlow`] a [rule](rules) moves the
//! strategies themselves: along a gradient, a projection, or towards better replies.
//!
//! A [`Simulation`] follows any flow, from one start or from an ensemble of them. In discrete
//! time, [`learners`] face any sequence of payoffs, or each other in a [`RepeatedGame`].
//!
//! ```
//! use gamedyn_dynamics::{ScoreFlow, Simulation};
//! use gamedyn_games::SymmetricGame;
//!
//! let game = SymmetricGame::new([[0.0, -1.0, 1.0], [1.0, 0.0, -1.0], [-1.0, 1.0, 0.0]])?;
//! let mut flow = ScoreFlow::replicator(game)?;
//! let end = Simulation::until(100.0).run(&mut flow, &[0.5, 0.3, 0.2].into())?;
//! // Rock-paper-scissors keeps the product of the shares.
//! assert!((end.profile[0].iter().product::<f64>() - 0.03).abs() < 1e-9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod basins;
mod defaults;
mod direct_flow;
mod ensemble;
mod error;
mod generalized_replicator;
mod generations;
pub mod learners;
#[cfg(feature = "faer")]
mod matrix_replicator;
mod rate;
mod repeated;
pub mod rules;
mod score_flow;
mod simulation;

pub use basins::{Attractor, Basins};
pub use direct_flow::DirectFlow;
pub use error::DynamicsError;
pub use generalized_replicator::GeneralizedReplicator;
pub use generations::Generations;
#[cfg(feature = "faer")]
pub use matrix_replicator::MatrixReplicator;
pub use rate::Rate;
pub use repeated::{RepeatedGame, Round};
pub use score_flow::ScoreFlow;
pub use simulation::{Ending, RunEnd, Sample, Simulation};
