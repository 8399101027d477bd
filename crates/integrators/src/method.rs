use gamedyn_core::{Smoothness, VectorField};
use serde::{Deserialize, Serialize};

use crate::IntegrationError;
use crate::tableau::{DORMAND_PRINCE_5, DORMAND_PRINCE_8, EULER, RUNGE_KUTTA_4, Tableau};

/// A method, with its step or its tolerance.
///
/// A tolerance is the error allowed in one step, in each coordinate y, as a share of |y| plus the
/// field's [`error_floor`](VectorField::error_floor).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// Euler's method, of order 1. On scores it is the exponential weights algorithm.
    Euler {
        /// The length of a step.
        step: f64,
    },
    /// Euler's method with steps that adapt, but never below a least one, and so can slide along a jump.
    AdaptiveEuler {
        /// The length of a step that stands whatever its error.
        least_step: f64,
        /// The error allowed in a longer step, which is at most 500 times as long, and moves no further
        /// than a least one at a relative speed of 1.
        tolerance: f64,
    },
    /// The classic Runge–Kutta method, of order 4.
    RungeKutta4 {
        /// The length of a step.
        step: f64,
    },
    /// Dormand and Prince's adaptive method of order 5: the faster at tolerances above 10⁻⁷ or so.
    DormandPrince5 {
        /// The error allowed in one step.
        tolerance: f64,
    },
    /// Dormand and Prince's adaptive method of order 8.
    DormandPrince8 {
        /// The error allowed in one step.
        tolerance: f64,
    },
    /// The ode_solvers crate's `Dopri5`, as an independent check. It is slower, and allocates.
    #[cfg(feature = "ode_solvers")]
    OdeSolvers5 {
        /// The error allowed in one step.
        tolerance: f64,
    },
    /// The ode_solvers crate's `Dop853`, likewise.
    #[cfg(feature = "ode_solvers")]
    OdeSolvers8 {
        /// The error allowed in one step.
        tolerance: f64,
    },
}

/// Order 8, at a tolerance of 10⁻⁹.
impl Default for Method {
    fn default() -> Self {
        Self::DormandPrince8 { tolerance: 1e-9 }
    }
}

/// How long steps are, and who takes them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pace {
    Fixed(f64),
    Adaptive(f64),
    /// A least step, and the tolerance of longer ones.
    Floored(f64, f64),
    #[cfg(feature = "ode_solvers")]
    External(f64),
}

impl Method {
    /// The fastest method that suits the [smoothness](Smoothness) of `field`, at `tolerance`.
    pub fn suited_to(field: &(impl VectorField + ?Sized), tolerance: f64) -> Self {
        match field.smoothness() {
            Smoothness::Discrete { step } => Self::Euler { step },
            Smoothness::Jumps { step } => Self::AdaptiveEuler { least_step: step, tolerance },
            Smoothness::Smooth if tolerance <= 1e-7 => Self::DormandPrince8 { tolerance },
            _ => Self::DormandPrince5 { tolerance },
        }
    }

    pub(crate) fn parts(
        self,
        field: &(impl VectorField + ?Sized),
    ) -> Result<(&'static Tableau, Pace), IntegrationError> {
        let at_least = |least: f64, name, value: f64| match (least..f64::INFINITY).contains(&value)
        {
            true => Ok(value),
            false => Err(IntegrationError::Parameter { name, value }),
        };
        let step = |step| at_least(f64::MIN_POSITIVE, "step", step);
        let tolerance = |tolerance| match field.smoothness().step() {
            Some(_) => Err(IntegrationError::NeedsFixedStep),
            None => at_least(1e-16, "tolerance", tolerance),
        };
        Ok(match self {
            Self::Euler { step: length } => (&EULER, Pace::Fixed(step(length)?)),
            Self::AdaptiveEuler { least_step, tolerance } => {
                (&EULER, Pace::Floored(step(least_step)?, at_least(1e-16, "tolerance", tolerance)?))
            }
            Self::RungeKutta4 { step: length } => (&RUNGE_KUTTA_4, Pace::Fixed(step(length)?)),
            Self::DormandPrince5 { tolerance: error } => {
                (&DORMAND_PRINCE_5, Pace::Adaptive(tolerance(error)?))
            }
            Self::DormandPrince8 { tolerance: error } => {
                (&DORMAND_PRINCE_8, Pace::Adaptive(tolerance(error)?))
            }
            #[cfg(feature = "ode_solvers")]
            Self::OdeSolvers5 { tolerance: error } => {
                (&DORMAND_PRINCE_5, Pace::External(tolerance(error)?))
            }
            #[cfg(feature = "ode_solvers")]
            Self::OdeSolvers8 { tolerance: error } => {
                (&DORMAND_PRINCE_8, Pace::External(tolerance(error)?))
            }
        })
    }
}
