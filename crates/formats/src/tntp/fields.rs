//! The lines, numbers and node ids that all TNTP files are made of.

use gamedyn_games::congestion::NodeId;

use crate::error::Fault;

/// Each line of `text` with its number, where the first has the number `first`.
pub(super) fn numbered_lines(text: &str, first: usize) -> impl Iterator<Item = (usize, &str)> {
    (first..).zip(text.lines())
}

/// A line's data, and the comment after its `~`.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    line.split_once('~').unwrap_or((line, ""))
}

/// Reads `field` as `what`, a number that may be infinite.
pub(super) fn number(field: &str, line: usize, what: &str) -> Result<f64, Fault> {
    match fast_float2::parse::<f64, _>(field) {
        Ok(value) if !value.is_nan() => Ok(value),
        _ => Err(not_a_number(field, line, what)),
    }
}

#[cold]
pub(super) fn not_a_number(field: &str, line: usize, what: &str) -> Fault {
    let hint = if field.contains(',') { " with a decimal point and no commas" } else { "" };
    Fault::expected(line, &format!("a number{hint} for {what}"), field)
}

/// Reads a whole number, also one that a spreadsheet wrote as `5414342274.0` or `1e+006`.
pub(super) fn node_id(field: &str, line: usize) -> Result<NodeId, Fault> {
    const EXACT_BELOW: f64 = (1u64 << 53) as f64;
    let from_float = || {
        let value: f64 = fast_float2::parse(field).ok()?;
        ((0.0..EXACT_BELOW).contains(&value) && value.fract() == 0.0).then_some(value as u64)
    };
    let id = field.parse().ok().or_else(from_float);
    id.map(NodeId).ok_or_else(|| Fault::expected(line, "a node's number", field))
}
