//! Games to learn in. Each gives Φ(x), the gradient of every player's payoff in its own strategy.
//!
//! | Game | Φ |
//! |---|---|
//! | [`SymmetricGame`] | Ax, for one population with a fitness matrix |
//! | [`FiniteGame`] | Each action's expected payoff, from a pair of matrices or a tensor |
//! | [`FormulaGame`] | Formulas for a population's payoffs, or the exact gradients of utilities |
//! | [`NonlinearGame`] | The same, on manifolds with boundary |
//! | [`ClosureGame`] | Whatever a closure computes |
//! | [`Process`] | Payoffs U(t) that depend on time alone |
//! | [`congestion`] | Minus the cost of each route through a network |
//! | [`wireless`] | The gradient of each user's rate in its powers, or in its covariance |
//!
//! ```
//! use gamedyn_core::{Profile, player_gains};
//! use gamedyn_games::FormulaGame;
//! use gamedyn_geometry::Bounds;
//!
//! // Cournot's duopoly: the price is 10 less the total output, and a unit costs 1.
//! let outputs = vec![Bounds::new([[0.0, 10.0]])?.into(); 2];
//! let mut game = FormulaGame::continuous(outputs, |q| {
//!     q.iter().map(|&own| own * (9.0 - q[0] - q[1])).collect()
//! })?;
//! assert_eq!(player_gains(&mut game, &[3.0, 3.0]), Some(vec![0.0, 0.0]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod any;
mod changing;
pub mod classics;
mod closure;
pub mod congestion;
mod error;
mod finite;
mod formula;
mod matrix;
mod named;
mod names;
mod nonlinear;
mod process;
mod utilities;
pub mod wireless;

pub use any::AnyGame;
pub use changing::Changing;
pub use closure::{ClosureGame, minimization};
pub use error::GameError;
pub use finite::{FiniteGame, Outcomes, SymmetricGame};
pub use formula::FormulaGame;
pub use matrix::Matrix;
pub use named::NamedGame;
pub use names::Names;
pub use nonlinear::NonlinearGame;
pub use process::Process;
