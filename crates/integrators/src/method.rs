use serde::{Deserialize, Serialize};

use crate::IntegrationError;
use crate::tableau::{DORMAND_PRINCE_5, EULER, Tableau};

/// A method, with its step or its tolerance.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Euler's method, of order 1. On scores it is the exponential weights algorithm.
    Euler {
        /// The length of a step.
        step: f64,
    },
    /// Dormand and Prince's adaptive method of order 5.
    DormandPrince5 {
        /// The error allowed in one step, in each coordinate y, as a share of 1 + |y|.
        tolerance: f64,
    },
}

impl Default for Method {
    fn default() -> Self {
        Self::DormandPrince5 { tolerance: 1e-9 }
    }
}

/// How long steps are.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pace {
    Fixed(f64),
    Adaptive(f64),
}

impl Method {
    pub(crate) fn parts(self) -> Result<(&'static Tableau, Pace), IntegrationError> {
        let at_least = |least: f64, name, value: f64| match (least..f64::INFINITY).contains(&value)
        {
            true => Ok(value),
            false => Err(IntegrationError::Setting { name, value }),
        };
        Ok(match self {
            Self::Euler { step } => {
                (&EULER, Pace::Fixed(at_least(f64::MIN_POSITIVE, "step", step)?))
            }
            Self::DormandPrince5 { tolerance } => {
                (&DORMAND_PRINCE_5, Pace::Adaptive(at_least(1e-16, "tolerance", tolerance)?))
            }
        })
    }
}
