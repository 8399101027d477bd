//! What can be read exactly from a finite game's tables.

mod dominance;
mod gap;
mod joint;
mod potential;

pub use dominance::{Dominance, dominated_actions, pure_equilibria};
pub use gap::{finite_gap, payoff_ranges, symmetric_gap};
pub use joint::{Concept, JointPlay, deviation_gains, joint_gap};
pub use potential::{FinitePotential, finite_potential};
