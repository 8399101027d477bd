//! The lines, numbers and node ids that all TNTP files are made of.

use gamedyn_games::congestion::NodeId;

use crate::error::Fault;
use crate::sheet::whole_number;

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

pub(super) fn node_id(field: &str, line: usize) -> Result<NodeId, Fault> {
    whole_number(field).map(NodeId).ok_or_else(|| Fault::expected(line, "a node's number", field))
}
