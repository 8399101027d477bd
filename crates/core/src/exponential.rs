//! The exponential, in which the replicator spends most of its time.
//!
//! Both forms split off a power of 2 and sum a series in what is left. A single run waits for each
//! result, so it looks most of the power up. Lanes cannot look things up, and sum a longer series.

use std::f64::consts::{LN_2, LOG2_E};

use crate::{Lanes, Real};

/// Adding this rounds to a whole number, and leaves that in the lowest bits.
const ROUNDER: f64 = 1.5 * (1u64 << 52) as f64;
/// ln 2 in two parts, the first so short that its products with whole numbers are exact.
const LN_2_HEAD: f64 = f64::from_bits(LN_2.to_bits() & !0xff_ffff);
const LN_2_TAIL: f64 = (LN_2 - LN_2_HEAD) + 2.319_046_813_846_299_6e-17;

const INVERSE_FACTORIALS: [f64; 20] = {
    let (mut values, mut n) = ([1.0; 20], 1);
    while n < values.len() {
        values[n] = values[n - 1] / n as f64;
        n += 1;
    }
    values
};

const TABLE_BITS: u32 = 8;
const STEPS: usize = 1 << TABLE_BITS;

/// The bits of 2^(j/256), less what j adds to them when it is shifted towards the exponent.
static POWERS: [u64; STEPS] = {
    let (mut powers, mut j) = ([0; STEPS], 0);
    while j < STEPS {
        let (x, mut sum, mut n) = (j as f64 * (LN_2 / STEPS as f64), 0.0, INVERSE_FACTORIALS.len());
        while n > 0 {
            n -= 1;
            sum = sum * x + INVERSE_FACTORIALS[n];
        }
        powers[j] = sum.to_bits() - ((j as u64) << (52 - TABLE_BITS));
        j += 1;
    }
    powers
};

/// eˣ = 2^(k/256)·eʳ, where r is so small that 5 terms are exact to rounding.
#[inline(always)]
pub(crate) fn of_one(x: f64) -> f64 {
    if x < -708.0 {
        return 0.0;
    }
    let rounded = x * (LOG2_E * STEPS as f64) + ROUNDER;
    let (k, bits) = (rounded - ROUNDER, rounded.to_bits());
    let r = (x - k * (LN_2_HEAD / STEPS as f64)) - k * (LN_2_TAIL / STEPS as f64);
    let power =
        f64::from_bits(POWERS[bits as usize % STEPS].wrapping_add(bits << (52 - TABLE_BITS)));
    let [_, _, second, third, fourth, ..] = INVERSE_FACTORIALS;
    let square = r * r;
    (power + power * r) + (power * square) * ((second + third * r) + fourth * square)
}

/// eˣ = 2ᵏeʳ with |r| ≤ ½ ln 2, where 13 terms are exact to rounding.
#[inline(always)]
pub(crate) fn of_lanes(x: Lanes) -> Lanes {
    let rounder = Lanes::splat(ROUNDER + 1023.0);
    let x = Lanes::splat(-709.0).larger(x);
    let rounded = x.times_plus(Lanes::splat(LOG2_E), rounder);
    let k = rounded - rounder;
    let r = k.times_plus(Lanes::splat(-LN_2_TAIL), k.times_plus(Lanes::splat(-LN_2_HEAD), x));
    // The even and the odd terms make two short chains, which overlap.
    let square = r * r;
    let [mut even, mut odd] = [INVERSE_FACTORIALS[12], INVERSE_FACTORIALS[11]].map(Lanes::splat);
    for n in [10, 8, 6, 4, 2] {
        even = even.times_plus(square, Lanes::splat(INVERSE_FACTORIALS[n]));
        odd = odd.times_plus(square, Lanes::splat(INVERSE_FACTORIALS[n - 1]));
    }
    let series = even.times_plus(r, odd).times_plus(r, Lanes::splat(1.0));
    series * rounded.map(|rounded| f64::from_bits(rounded.to_bits() << 52))
}
