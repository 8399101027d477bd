//! CSV as spreadsheets and data frames save it.

mod dialect;
mod grid;
mod marks;
mod numbers;
mod rows;

pub(crate) use grid::Grid;
pub(crate) use marks::Marks;
pub(crate) use numbers::{COLUMN_NUMBERS, Content, Numbers};
pub(crate) use rows::{Row, Sheet};

/// Reads a whole number, also one that was written as `5414342274.0` or `1e+006`.
#[inline]
pub(crate) fn whole_number(text: &str) -> Option<u64> {
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;
    text.parse().ok().or_else(|| {
        let value: f64 = fast_float2::parse(text).ok()?;
        ((0.0..EXACT_BELOW).contains(&value) && value.fract() == 0.0).then_some(value as u64)
    })
}
