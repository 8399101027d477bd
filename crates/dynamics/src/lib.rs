//! Learning dynamics, each written once for every game.
//!
//! In a [`ScoreFlow`] each player adds up payoffs, y' = Φ(x), and plays x = ∇F\*(λy) for a
//! regulariser F and a rate λ. With entropy on a simplex of mass ρ this is exponential learning,
//! x = ρ·logit(λy), and the shares follow the replicator equation x' = λx(Φ − ⟨x, Φ⟩/ρ).
//!
//! ```
//! use gamedyn_dynamics::{ScoreFlow, Simulation};
//! use gamedyn_games::congestion::{RouteSet, braess};
//!
//! let game = RouteSet::new(&braess())?.into_game();
//! let mut flow = ScoreFlow::exponential_learning(game);
//! let end = Simulation::until(5.0).run(&mut flow, &"4,1,1".parse()?)?;
//! assert!(end.profile[0].iter().all(|flow| (flow - 2.0).abs() < 1e-6));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod score_flow;
mod simulation;

pub use error::DynamicsError;
pub use score_flow::ScoreFlow;
pub use simulation::{Outcome, Simulation};
