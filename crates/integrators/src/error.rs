/// Why an integration cannot start or go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum IntegrationError {
    /// A step, a tolerance or a time is out of range.
    #[error("the {name} cannot be {value:?}")]
    Parameter {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// The start does not fit the field.
    #[error("the start has {found} coordinates, where {expected} are needed")]
    Length {
        /// The field's dimension.
        expected: usize,
        /// The start's.
        found: usize,
    },
    /// The field jumps all the time, which stalls an adaptive method.
    #[error("the dynamic or the payoffs jump, so the run needs a method with a fixed step")]
    NeedsFixedStep,
    /// The velocity is infinite or not a number.
    #[error("the velocity is not finite at time {time:?}")]
    NotFinite {
        /// When it happened.
        time: f64,
    },
    /// The field has no velocity here, and says why.
    #[error("at time {time:?}, {cause}")]
    Undefined {
        /// When it happened.
        time: f64,
        /// The field's [`fault`](gamedyn_core::VectorField::fault).
        cause: String,
    },
    /// No step that double precision can represent meets the tolerance.
    #[error("the solution blows up, or changes too fast to follow, at time {time:?}")]
    BlowUp {
        /// When it happened.
        time: f64,
    },
}
