//! The `<TAG> value` lines at the top of a file.

use gamedyn_games::congestion::NodeId;

use super::fields::{node_id, number, split_comment};
use crate::error::Fault;
use crate::roads::Factors;

/// A declared amount, and the most that rounding it for the file can have added.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rounded {
    pub value: f64,
    pub error: f64,
}

#[derive(Debug, Default)]
pub(super) struct Metadata<'a> {
    pub links: Option<f64>,
    pub first_through_node: Option<NodeId>,
    pub total_trips: Option<Rounded>,
    pub factors: Factors,
    /// The last comment before the data that names the columns.
    pub column_names: &'a str,
    /// Whether the names put something else where the toll usually is.
    pub has_no_tolls: bool,
    /// The text from the first line of data on.
    pub body: &'a str,
    /// The number of that line.
    pub body_line: usize,
}

impl<'a> Metadata<'a> {
    /// Reads up to the first line of data. Titles and unknown tags are passed over.
    pub(super) fn parse(text: &'a str) -> Result<Self, Fault> {
        let mut metadata = Self { body: text, body_line: 1, ..Self::default() };
        for line in text.split_inclusive('\n') {
            let mut remark = line.trim();
            if is_data(remark) {
                break;
            }
            if let Some((tag, value)) =
                remark.strip_prefix('<').and_then(|rest| rest.split_once('>'))
            {
                let tag = tag.split_whitespace().collect::<Vec<_>>().join(" ").to_uppercase();
                metadata
                    .read_tag(&tag, split_comment(value).0.trim().trim_end_matches(';').trim())?;
                metadata.has_no_tolls |= tag == "ORIGINAL HEADER" && lacks_tolls(value);
                remark = if tag == "END OF METADATA" { value } else { "" };
            }
            let lowercase = remark.to_lowercase();
            if lowercase.contains("cap")
                && ["length", "dist", "power", "beta"].iter().any(|word| lowercase.contains(word))
            {
                metadata.has_no_tolls = lacks_tolls(remark);
                metadata.column_names = remark;
            }
            metadata.body = &metadata.body[line.len()..];
            metadata.body_line += 1;
        }
        Ok(metadata)
    }

    /// Whether the data are trips rather than rows.
    pub(super) fn has_origins(&self) -> bool {
        after_origin(self.body.trim_start()).is_some()
    }

    fn read_tag(&mut self, tag: &str, value: &str) -> Result<(), Fault> {
        let line = self.body_line;
        let amount = || match number(value, line, &format!("<{tag}>"))? {
            amount if amount.is_finite() => Ok(Some(amount)),
            _ => Err(Fault::expected(line, &format!("a finite number for <{tag}>"), value)),
        };
        match tag {
            "NUMBER OF LINKS" => self.links = amount()?,
            "FIRST THRU NODE" => self.first_through_node = Some(node_id(value, line)?),
            "TOLL FACTOR" => self.factors.toll = amount()?,
            "DISTANCE FACTOR" => self.factors.distance = amount()?,
            "DEMAND MULTIPLIER" => self.factors.demand = amount()?,
            "TOTAL OD FLOW" => self.total_trips = amount()?.map(|total| rounded(total, value)),
            _ => {}
        }
        Ok(())
    }
}

/// Totals are written to six digits, or to the last decimal place shown.
fn rounded(value: f64, written: &str) -> Rounded {
    let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(300));
    let last_place = if written.contains(['e', 'E']) { 0.0 } else { 0.1f64.powi(decimals as i32) };
    Rounded { value, error: (1e-5 * value.abs()).max(0.5 * last_place) }
}

/// Some networks have a critical speed and a number of lanes in place of a toll and a type.
fn lacks_tolls(header: &str) -> bool {
    let header = header.to_lowercase();
    !header.contains("toll") && (header.contains("critical") || header.contains("lanes"))
}

/// Most fields of a row hold a number, even if one is mistyped. A title's do not.
fn is_data(line: &str) -> bool {
    let fields =
        split_comment(after_origin(line).unwrap_or(line)).0.split([' ', '\t', ':', ';', ',']);
    let is_number = |field: &str| {
        field.trim_start_matches(['-', '+', '.', '"']).starts_with(|c: char| c.is_ascii_digit())
    };
    let balance: isize = fields
        .filter(|field| !field.is_empty())
        .map(|field| if is_number(field) { 1 } else { -1 })
        .sum();
    balance > 0 && !line.starts_with('<')
}

/// What follows the word `Origin`, in any letter case, if `text` starts with it.
pub(super) fn after_origin(text: &str) -> Option<&str> {
    text.split_at_checked(6)
        .filter(|(word, _)| word.eq_ignore_ascii_case("origin"))
        .map(|(_, rest)| rest)
}
