use std::fmt;
use std::sync::Arc;

use gamedyn_core::{Domain, forward_domain};
use serde::{Deserialize, Serialize};

use super::{Ball, Bounds, Budget, Product, Simplex};

/// A set of any kind, so that each player of a game can have a different one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Set {
    /// A simplex.
    Simplex(Simplex),
    /// A budget set.
    Budget(Budget),
    /// A box, the orthant or all of ℝⁿ.
    Bounds(Bounds),
    /// A ball.
    Ball(Ball),
    /// Positive semidefinite matrices.
    #[cfg(feature = "faer")]
    Spectrahedron(super::Spectrahedron),
    /// A product of sets.
    Product(Product<Set>),
    /// The user's own set, which serde cannot save.
    #[serde(skip)]
    Custom(Arc<dyn Domain + Send + Sync>),
}

impl Set {
    /// The user's own set.
    pub fn custom(set: impl Domain + Send + Sync + 'static) -> Self {
        Self::Custom(Arc::new(set))
    }

    /// Whether the set is a simplex of mass 1.
    pub fn is_probabilities(&self) -> bool {
        matches!(self, Self::Simplex(simplex) if simplex.mass() == 1.0)
    }

    /// What kind of set it is, for a message: "a simplex".
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Simplex(_) => "a simplex",
            Self::Budget(_) => "a budget set",
            Self::Bounds(bounds) if bounds.radius().is_finite() => "a box",
            Self::Bounds(_) => "an unbounded box",
            Self::Ball(_) => "a ball",
            #[cfg(feature = "faer")]
            Self::Spectrahedron(_) => "a spectrahedron",
            Self::Product(_) => "a product of sets",
            Self::Custom(_) => "a custom set",
        }
    }

    #[inline]
    fn inner(&self) -> &dyn Domain {
        match self {
            Self::Simplex(set) => set,
            Self::Budget(set) => set,
            Self::Bounds(set) => set,
            Self::Ball(set) => set,
            #[cfg(feature = "faer")]
            Self::Spectrahedron(set) => set,
            Self::Product(set) => set,
            Self::Custom(set) => set.as_ref(),
        }
    }
}

impl Domain for Set {
    forward_domain!(inner);
}

impl fmt::Debug for Set {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} with {} coordinates", self.kind(), self.dim())
    }
}

macro_rules! into_set {
    ($($variant:ident($kind:ty)),*) => {$(
        impl From<$kind> for Set {
            fn from(set: $kind) -> Self {
                Self::$variant(set)
            }
        }
    )*};
}

into_set!(Simplex(Simplex), Budget(Budget), Bounds(Bounds), Ball(Ball), Product(Product<Set>));
#[cfg(feature = "faer")]
into_set!(Spectrahedron(super::Spectrahedron));
