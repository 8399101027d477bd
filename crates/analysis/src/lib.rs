//! What kind of game this is, where its rest points are, and what a run does.
//!
//! A profile x is an equilibrium if ⟨Φ(x), z − x⟩ ≤ 0 for all z. A game is dissipative if
//! ⟨Φ(x) − Φ(z), x − z⟩ ≤ 0, and a potential game if Φ is a gradient. Where such a property can only
//! be sampled, the answer says so: a [`Finding`] is proved, refuted with a witness, or not refuted.
//!
//! ```
//! use gamedyn_analysis::{Stability, dissipativity, rest_points};
//! use gamedyn_games::classics::hawk_dove;
//!
//! let mut game = hawk_dove(2.0, 4.0)?;
//! assert!(dissipativity(&mut game).is_proved());
//! let found = rest_points(&game)?;
//! let stable: Vec<_> = found.points.iter().filter(|point| point.local.stability == Stability::Stable).collect();
//! assert!(found.is_complete && stable.len() == 1 && (stable[0].profile[0][0] - 0.5).abs() < 1e-15);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod convergence;
mod dissipative;
mod equilibrium;
mod error;
mod face;
mod finding;
mod finite;
mod gains;
mod lyapunov;
mod newton;
mod outer_sum;
mod potential;
mod regret;
mod rest_points;
mod sampler;
mod stability;
mod tangent_form;
mod with_regret;

pub use convergence::Convergence;
pub use dissipative::{dissipativity, minty_test};
pub use equilibrium::{
    Certificate, Standing, certify, certify_gap, gap, projected_step, scaled_gap,
};
pub use error::AnalysisError;
pub use finding::Finding;
pub use finite::{
    Concept, Dominance, FinitePotential, JointPlay, deviation_gains, dominated_actions, finite_gap,
    finite_potential, joint_gap, payoff_ranges, pure_equilibria, symmetric_gap,
};
pub use lyapunov::{Monotone, correlations, weighted_coupling, weighted_divergence};
pub use potential::{check_potential, has_potential};
pub use regret::{Regret, sampling_allowance};
pub use rest_points::{RestPoint, RestPoints, rest_points, rest_points_under};
pub use sampler::Sampler;
pub use stability::{Linearization, Stability, linearize};
pub use with_regret::WithRegret;
