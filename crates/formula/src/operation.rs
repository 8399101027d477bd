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
        self.apply_to_all([a], [b])[0]
    }

    #[inline(always)]
    pub(crate) fn apply_to_all<const N: usize>(self, a: [f64; N], b: [f64; N]) -> [f64; N] {
        match self {
            Self::Add => zip(a, b, |a, b| a + b),
            Self::Subtract => zip(a, b, |a, b| a - b),
            Self::Multiply => zip(a, b, |a, b| a * b),
            Self::Divide => zip(a, b, |a, b| a / b),
            Self::Power => zip(a, b, f64::powf),
            // `f64::min` would hide a NaN.
            Self::Min => zip(a, b, |a, b| if a < b || a.is_nan() { a } else { b }),
            Self::Max => zip(a, b, |a, b| if a > b || a.is_nan() { a } else { b }),
            Self::Exceeds => zip(a, b, |a, b| f64::from(a > b).midpoint(f64::from(a >= b))),
            Self::Gate => zip(a, b, |a, b| if a == 0.0 { 0.0 } else { a * b }),
            Self::Negate => zip(a, b, |a, _| -a),
            Self::Sqrt => zip(a, b, |a, _| a.sqrt()),
            Self::Exp => zip(a, b, |a, _| a.exp()),
            Self::Ln => zip(a, b, |a, _| a.ln()),
            Self::Sin => zip(a, b, |a, _| a.sin()),
            Self::Cos => zip(a, b, |a, _| a.cos()),
            Self::Abs => zip(a, b, |a, _| a.abs()),
        }
    }
}

#[inline(always)]
fn zip<const N: usize>(mut a: [f64; N], b: [f64; N], join: impl Fn(f64, f64) -> f64) -> [f64; N] {
    for index in 0..N {
        a[index] = join(a[index], b[index]);
    }
    a
}
