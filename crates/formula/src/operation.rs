/// A function of one or two numbers. Those of one ignore the second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
    /// 1 if the first is the larger, 0 if the second is, and ½ at a tie: the slope of `Max`.
    Exceeds,
    /// A product in which a first factor of 0 cancels anything, for a branch that is not taken.
    Gate,
    Negate,
    Sqrt,
    Exp,
    Ln,
    Sin,
    Cos,
    Abs,
}

impl Operation {
    #[inline]
    pub(crate) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Power => a.powf(b),
            // `f64::min` would hide a NaN.
            Self::Min => {
                if a < b || a.is_nan() {
                    a
                } else {
                    b
                }
            }
            Self::Max => {
                if a > b || a.is_nan() {
                    a
                } else {
                    b
                }
            }
            Self::Exceeds => f64::from(a > b).midpoint(f64::from(a >= b)),
            Self::Gate => {
                if a == 0.0 {
                    0.0
                } else {
                    a * b
                }
            }
            Self::Negate => -a,
            Self::Sqrt => a.sqrt(),
            Self::Exp => a.exp(),
            Self::Ln => a.ln(),
            Self::Sin => a.sin(),
            Self::Cos => a.cos(),
            Self::Abs => a.abs(),
        }
    }
}
