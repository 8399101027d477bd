//! Numbers side by side, so that one kernel runs on one start or on many.

use std::ops::{Add, Div, Mul, Sub};

use crate::{exponential, with_scratch};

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

    /// eˣ for x < 700, to within two units in the last place. Results below 10⁻³⁰⁷ may be 0.
    fn fast_exp(self) -> Self;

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
        match values.split_first() {
            Some((&first, rest)) => Self::reduce(first, rest, Self::larger),
            None => Self::splat(f64::NEG_INFINITY),
        }
    }

    /// Joins `first` and `values` in any order, in strands that vector instructions can share.
    #[inline(always)]
    fn reduce(first: Self, values: &[Self], join: impl Fn(Self, Self) -> Self) -> Self {
        let mut result = first;
        let is_long = size_of::<Self>() == size_of::<f64>() && values.len() >= Lanes::COUNT;
        let (chunks, rest) = if is_long { values.as_chunks() } else { (&[][..], values) };
        if let Some((&(mut strands), chunks)) = chunks.split_first() {
            for chunk in chunks {
                for lane in 0..Lanes::COUNT {
                    strands[lane] = join(strands[lane], chunk[lane]);
                }
            }
            let strands: &mut [Self; Lanes::COUNT] = &mut strands;
            for width in [16, 8, 4, 2, 1] {
                for lane in 0..width {
                    strands[lane] = join(strands[lane], strands[lane + width]);
                }
            }
            result = join(result, strands[0]);
        }
        for &value in rest {
            result = join(result, value);
        }
        result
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
    fn fast_exp(self) -> Self {
        exponential::of_one(self)
    }
}

/// One number for each of several independent runs. Compute with it inside [`vectorized`].
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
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

    #[inline(always)]
    fn fast_exp(self) -> Self {
        exponential::of_lanes(self)
    }
}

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
