/// Why a set or a regulariser cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// The set would have no coordinates.
    #[error("a set needs at least one coordinate")]
    Empty,
    /// A mass, a radius or the like is out of range.
    #[error("the {name} cannot be {value}")]
    Parameter {
        /// The parameter's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// A lower bound is not below its upper bound.
    #[error("the lower bound {0} must be below the upper bound {1}")]
    Bounds(f64, f64),
    /// The regulariser is not defined on this kind of set.
    #[error(
        "{regularizer} is not defined on {set}; the Euclidean regulariser is defined on every set"
    )]
    Undefined {
        /// The regulariser's name.
        regularizer: &'static str,
        /// The kind of set.
        set: &'static str,
    },
}

impl GeometryError {
    /// Checks that there are coordinates, and that the set's `size` is positive and finite.
    pub(crate) fn check(dim: usize, name: &'static str, size: f64) -> Result<(), Self> {
        if dim == 0 {
            Err(Self::Empty)
        } else if size > 0.0 && size.is_finite() {
            Ok(())
        } else {
            Err(Self::Parameter { name, value: size })
        }
    }
}
