//! The node file: a row for each node, with its coordinates.

use std::path::Path;

use gamedyn_games::congestion::NodeId;

use super::fields::{node_id, number, numbered_lines, split_comment};
use super::metadata::Metadata;
use crate::error::Fault;
use crate::{FormatError, file};

/// Reads each node's x and y from a node file, in the file's order.
pub fn read_positions(path: impl AsRef<Path>) -> Result<Vec<(NodeId, [f64; 2])>, FormatError> {
    file::read(path.as_ref(), |text| {
        let metadata = Metadata::parse(text)?;
        let mut positions = Vec::new();
        for (line, text) in numbered_lines(metadata.body, metadata.body_line) {
            let fields = split_comment(text).0.split([' ', '\t', ';']);
            let mut fields = fields.filter(|field| !field.is_empty());
            let Some(id) = fields.next() else { continue };
            let mut coordinate = |what| match number(fields.next().unwrap_or(""), line, what)? {
                value if value.is_finite() => Ok(value),
                value => Err(Fault::expected(line, "a finite coordinate", &value.to_string())),
            };
            positions.push((node_id(id, line)?, [coordinate("x")?, coordinate("y")?]));
        }
        Ok(positions)
    })
}
