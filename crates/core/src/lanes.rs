//! Numbers side by side, so that one kernel runs on one start or on many.

use std::ops::{Add, Div, Mul, Sub};

use crate::with_scratch;

/// What a kernel needs of a number. It is implemented by `f64` and by [`Lanes`].
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `value` in every lane.
    fn splat(value: f64) -> Self;

    /// Applies `function` to the lanes of `self` and `other` in turn.
    fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self;

    /// `self · factor + term`.
    fn times_plus(self, factor: Self, term: Self) -> Self;

    /// eˣ, for x ≤ 0.
    fn decay(self) -> Self;

    /// Applies `function` to each lane.
    #[inline(always)]
    fn map(self, function: impl Fn(f64) -> f64) -> Self {
        self.zip(self, |value, _| function(value))
    }

    /// The larger of the two; `other` if either is not a number.
    #[inline(always)]
    fn larger(self, other: Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    /// The largest of `values`, or −∞.
    #[inline(always)]
    fn largest(values: &[Self]) -> Self {
        let Some((&first, rest)) = values.split_first() else {
            return Self::splat(f64::NEG_INFINITY);
        };
        let mut largest = first;
        for &value in rest {
            largest = largest.larger(value);
        }
        largest
    }
}

impl Real for f64 {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn zip(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        function(self, other)
    }

    #[inline(always)]
    fn times_plus(self, factor: Self, term: Self) -> Self {
        self * factor + term
    }

    #[inline(always)]
    fn decay(self) -> Self {
        self.exp()
    }
}

/// One number for each of several independent runs. Compute with it inside [`vectorized`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes(pub [f64; Lanes::COUNT]);

impl Lanes {
    /// Several registers' worth, so that a processor has independent work while it waits.
    pub const COUNT: usize = 32;

    /// Runs a plain `kernel` on each lane in turn. It is told which lane it has.
    pub fn one_by_one(
        inputs: &[Self],
        outputs: &mut [Self],
        mut kernel: impl FnMut(usize, &[f64], &mut [f64]),
    ) {
        with_scratch(inputs.len() + outputs.len(), |scratch| {
            let (input, output) = scratch.split_at_mut(inputs.len());
            for lane in 0..Self::COUNT {
                input.iter_mut().zip(inputs).for_each(|(value, lanes)| *value = lanes.0[lane]);
                output.iter_mut().zip(&*outputs).for_each(|(value, lanes)| *value = lanes.0[lane]);
                kernel(lane, input, output);
                outputs.iter_mut().zip(&*output).for_each(|(lanes, &value)| lanes.0[lane] = value);
            }
        });
    }
}

impl Real for Lanes {
    #[inline(always)]
    fn splat(value: f64) -> Self {
        Self([value; Self::COUNT])
    }

    #[inline(always)]
    fn zip(mut self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        for lane in 0..Self::COUNT {
            self.0[lane] = function(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    fn times_plus(mut self, factor: Self, term: Self) -> Self {
        for lane in 0..Self::COUNT {
            self.0[lane] = self.0[lane].mul_add(factor.0[lane], term.0[lane]);
        }
        self
    }

    /// eˣ = 2ᵏeʳ with |r| ≤ ½ ln 2, where 13 terms of the series are exact to rounding.
    ///
    /// Results below 10⁻³⁰⁸ are 0.
    #[inline(always)]
    fn decay(self) -> Self {
        // Adding this rounds to a whole number, and leaves that plus 1023 in the lowest bits.
        const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64 + 1023.0;
        const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
        let x = Self::splat(-709.0).larger(self);
        let rounded = x.times_plus(Self::splat(std::f64::consts::LOG2_E), Self::splat(ROUNDER));
        let k = rounded - Self::splat(ROUNDER);
        let r = k.times_plus(
            Self::splat(-LN_2_REST),
            k.times_plus(Self::splat(-std::f64::consts::LN_2), x),
        );
        // Three short chains in r³ keep the processor busier than one long chain in r.
        let (cube, term) = (
            r * r * r,
            #[inline(always)]
            |n: usize| Self::splat(INVERSE_FACTORIALS[n]),
        );
        let mut strands = [term(10), term(11), term(12)];
        for n in [7, 4, 1] {
            for (offset, strand) in strands.iter_mut().enumerate() {
                *strand = strand.times_plus(cube, term(n + offset));
            }
        }
        let series =
            strands[2].times_plus(r, strands[1]).times_plus(r, strands[0]).times_plus(r, term(0));
        series * rounded.map(|rounded| f64::from_bits(rounded.to_bits() << 52))
    }
}

const INVERSE_FACTORIALS: [f64; 13] = {
    let (mut values, mut n) = ([1.0; 13], 1);
    while n < values.len() {
        values[n] = values[n - 1] / n as f64;
        n += 1;
    }
    values
};

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, f64::$method)
            }
        }
    )*};
}

lane_by_lane!(Add add, Sub sub, Mul mul, Div div);

/// Runs `kernel` with the widest vector instructions that the processor has.
///
/// That covers only code that is inlined into it, so mark the closure and what it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorized<T>(kernel: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(kernel)
}
