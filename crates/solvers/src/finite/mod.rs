//! Equilibria of games with finitely many actions.
//!
//! Dominated actions are removed first. What is left decides the method:
//!
//! | Game | Method |
//! |---|---|
//! | With a pure equilibrium | A scan of the tables |
//! | Constant-sum | Regret matching for the supports, then the simplex method |
//! | Two players, or one population | Lemke and Howson's pivoting |
//! | More players | The [path of logit equilibria](crate::LogitPath), then Newton's method on the support |
//!
//! ```
//! use gamedyn_games::FiniteGame;
//! use gamedyn_solvers::finite::FiniteSolver;
//!
//! let game = FiniteGame::zero_sum([[3.0, -1.0], [-2.0, 2.0]])?;
//! let solution = FiniteSolver::new().nash(&game)?;
//! assert!(solution.gap <= 1e-10 && (solution.profile[1][0] - 0.375).abs() < 1e-12);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod correlated;
mod deviations;
mod disasters;
mod enumeration;
mod lemke_howson;
mod listing;
mod nash;
mod polytope;
mod program;
mod reduction;
mod zero_sum;

pub use correlated::JointSolution;
pub use listing::{Equilibria, Listing};

use crate::stopping::stopping_setters;
use crate::{SolveError, Stopping};

/// Finds Nash, correlated and coarse correlated equilibria.
#[derive(Clone, Debug, Default)]
pub struct FiniteSolver {
    stopping: Stopping,
    method: Method,
}

/// How a Nash equilibrium is found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Whatever is fastest for the game.
    #[default]
    Fastest,
    /// Lemke and Howson's pivoting, for two players or one population.
    LemkeHowson,
    /// The limit of the [logit equilibria](crate::LogitPath) that start at equal probabilities.
    Logit,
}

impl FiniteSolver {
    /// The fastest method, to a gap of 1e-10.
    pub fn new() -> Self {
        Self::default()
    }

    stopping_setters!();

    /// Sets the method for Nash equilibria.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }
}

/// What a method found: all players' weights on their actions, end to end.
struct Candidate {
    weights: Vec<f64>,
    iterations: usize,
}
