//! The built-in regularisers as one type, for a choice that is made at run time or saved.

use gamedyn_core::{Regularizer, forward_regularizer};
use serde::{Deserialize, Serialize};

use super::kernels::Power;
use super::{Burg, Entropy, Euclidean, Tsallis};
#[cfg(feature = "faer")]
use super::{Spectral, VonNeumann, kernels::Logarithm};
use crate::{GeometryError, Set};

/// A kind of regulariser, apart from its set.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Family {
    /// [`Entropy`].
    Entropy,
    /// [`Euclidean`].
    Euclidean,
    /// [`Tsallis`], with its exponent.
    Tsallis(Power),
    /// [`Burg`].
    Burg,
}

impl Family {
    /// The family's regulariser on `set`, or an error if it has none there.
    pub fn on(self, set: impl Into<Set>) -> Result<AnyRegularizer, GeometryError> {
        let set = set.into();
        #[cfg(feature = "faer")]
        if let Set::Spectrahedron(set) = set {
            return Ok(match self {
                Self::Entropy => AnyRegularizer::VonNeumann(Spectral::new(set)?),
                Self::Euclidean => AnyRegularizer::Euclidean(Euclidean(set.into())),
                Self::Tsallis(kernel) => {
                    AnyRegularizer::SpectralTsallis(Spectral::from_kernel(set, kernel)?)
                }
                Self::Burg => AnyRegularizer::SpectralBurg(Spectral::new(set)?),
            });
        }
        Ok(match self {
            Self::Entropy => AnyRegularizer::Entropy(Entropy::new(set)?),
            Self::Euclidean => AnyRegularizer::Euclidean(Euclidean(set)),
            Self::Tsallis(kernel) => AnyRegularizer::Tsallis(Tsallis::from_kernel(set, kernel)?),
            Self::Burg => AnyRegularizer::Burg(Burg::new(set)?),
        })
    }
}

/// A built-in regulariser of any [`Family`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AnyRegularizer {
    /// Entropy.
    Entropy(Entropy),
    /// Half the squared length.
    Euclidean(Euclidean),
    /// Tsallis entropy.
    Tsallis(Tsallis),
    /// The logarithmic barrier.
    Burg(Burg),
    /// The entropy of eigenvalues.
    #[cfg(feature = "faer")]
    VonNeumann(VonNeumann),
    /// Their Tsallis entropy.
    #[cfg(feature = "faer")]
    SpectralTsallis(Spectral<Power>),
    /// The barrier −ln det.
    #[cfg(feature = "faer")]
    SpectralBurg(Spectral<Logarithm>),
}

impl AnyRegularizer {
    #[inline]
    fn inner(&self) -> &dyn Regularizer {
        match self {
            Self::Entropy(inner) => inner,
            Self::Euclidean(inner) => inner,
            Self::Tsallis(inner) => inner,
            Self::Burg(inner) => inner,
            #[cfg(feature = "faer")]
            Self::VonNeumann(inner) => inner,
            #[cfg(feature = "faer")]
            Self::SpectralTsallis(inner) => inner,
            #[cfg(feature = "faer")]
            Self::SpectralBurg(inner) => inner,
        }
    }
}

impl Regularizer for AnyRegularizer {
    forward_regularizer!(inner);
}

impl Set {
    /// The usual regulariser: entropy where that is defined, and the Euclidean one elsewhere.
    pub fn usual_regularizer(&self) -> AnyRegularizer {
        Family::Entropy
            .on(self.clone())
            .unwrap_or_else(|_| AnyRegularizer::Euclidean(Euclidean(self.clone())))
    }
}
