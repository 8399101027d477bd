/// Why a set cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// The set would have no coordinates.
    #[error("a set needs at least one coordinate")]
    Empty,
    /// The mass is not a positive, finite number.
    #[error("a simplex needs a positive, finite mass, not {0}")]
    Mass(f64),
}
