//! Explicit Runge–Kutta methods for y' = f(t, y). They know nothing of games.
//!
//! A step of length h from y computes stages kᵢ = f(t + cᵢh, y + h Σⱼ aᵢⱼkⱼ), and moves to
//! y + h Σᵢ bᵢkᵢ. It allocates nothing. A coordinate may be −∞, as the score of an unused
//! strategy is, and then stays so.
//!
//! [`Integrator`] follows one solution, with dense output, events and break points.
//! [`LaneIntegrator`] follows several at once, each with its own steps.
//!
//! ```
//! use gamedyn_core::VectorField;
//! use gamedyn_integrators::{Integrator, Method};
//!
//! struct Decay;
//!
//! impl VectorField for Decay {
//!     fn dim(&self) -> usize {
//!         1
//!     }
//!
//!     fn velocity(&mut self, _time: f64, state: &[f64], velocity: &mut [f64]) {
//!         velocity[0] = -state[0];
//!     }
//! }
//!
//! let mut decay = Decay;
//! let mut integrator = Integrator::new(&mut decay, Method::default(), 0.0, &[1.0])?;
//! integrator.advance_to(1.0)?;
//! assert!((integrator.state()[0] - (-1f64).exp()).abs() < 1e-9);
//! # Ok::<(), gamedyn_integrators::IntegrationError>(())
//! ```

mod effort;
mod error;
#[cfg(feature = "ode_solvers")]
mod external;
mod integrator;
mod lanes;
mod method;
mod stages;
mod tableau;

pub use effort::Effort;
pub use error::IntegrationError;
pub use integrator::Integrator;
pub use lanes::LaneIntegrator;
pub use method::Method;
