use std::fmt;
use std::sync::Arc;

use crate::DynamicsError;

/// A learning rate η(t), which is positive and does not rise. A number converts into a constant one.
#[derive(Clone)]
#[non_exhaustive]
pub enum Rate {
    /// η(t) = `initial` / (1 + t)^`decay`.
    Power {
        /// η(0).
        initial: f64,
        /// 0 for a constant rate, ½ for the least regret, 1 for smooth fictitious play.
        decay: f64,
    },
    /// The user's own η(t).
    Custom(Arc<dyn Fn(f64) -> f64 + Send + Sync>),
}

impl Rate {
    /// The user's own η(t).
    pub fn custom(rate: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        Self::Custom(Arc::new(rate))
    }

    /// η(`time`).
    pub fn at(&self, time: f64) -> f64 {
        match self {
            Self::Power { initial, decay } => initial / (1.0 + time).powf(*decay),
            Self::Custom(rate) => rate(time),
        }
    }

    pub(crate) fn is_constant(&self) -> bool {
        matches!(self, Self::Power { decay: 0.0, .. })
    }

    /// η(0), if the rate is valid.
    pub(crate) fn initial(&self) -> Result<f64, DynamicsError> {
        if let Self::Power { decay, .. } = *self
            && decay != 0.0
        {
            DynamicsError::positive("rate's decay", decay)?;
        }
        DynamicsError::positive("rate", self.at(0.0))
    }
}

impl From<f64> for Rate {
    fn from(rate: f64) -> Self {
        Self::Power { initial: rate, decay: 0.0 }
    }
}

impl fmt::Debug for Rate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Power { initial, decay } => write!(formatter, "{initial} / (1 + t)^{decay}"),
            Self::Custom(_) => formatter.write_str("a custom rate"),
        }
    }
}
