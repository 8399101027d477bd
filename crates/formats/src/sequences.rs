//! Sheets with one vector in each row: starts, and payoffs.

use std::path::{Path, PathBuf};

use gamedyn_core::{Layout, Profile};
use gamedyn_games::Names;
use rustc_hash::FxHashMap;

use crate::FormatError;
use crate::error::Fault;
use crate::headers::column_names;
use crate::sheet::{Content, Grid, Numbers, Sheet};

/// Reads a profile with this `layout` from each row, and gives each with its line.
///
/// A header and a column of labels are optional. A header with the strategies' `names` may have any
/// order and any letter case.
pub fn read_profiles(
    path: impl AsRef<Path>,
    layout: &Layout,
    names: &Names,
) -> Result<Vec<(usize, Profile)>, FormatError> {
    Sheet::read(path.as_ref(), |sheet| {
        let grid = Grid::parse(sheet, Content::Profiles)?;
        if grid.width != layout.dim() {
            let label = grid.row_labels.first().map(|label| format!(" after the label `{label}`"));
            let message = format!(
                "a profile has {} numbers, and this row {}{}",
                layout.dim(),
                grid.width,
                label.unwrap_or_default()
            );
            return Err(Fault::malformed(grid.lines[0], message));
        }
        let order = order(&grid.column_labels, &column_names(layout, names))?;
        let rows =
            grid.lines.iter().zip(grid.values.chunks(grid.width)).filter_map(|(&line, row)| {
                Some((
                    line,
                    Profile::from_flat(
                        layout,
                        Vec::from_iter(order.iter().map(|&column| row[column])),
                    )?,
                ))
            });
        // 0, 1 is a profile, but 0, 1, 2 is a data frame's header.
        Ok(rows.skip(usize::from(grid.starts_by_counting() && grid.width > 2)).collect())
    })
}

/// The column of each of the `names`: its own place, unless the `header` has them all.
fn order(header: &[String], names: &[String]) -> Result<Vec<usize>, Fault> {
    let places: FxHashMap<String, usize> =
        header.iter().map(|label| label.to_lowercase()).zip(0..).collect();
    let found = Vec::from_iter(names.iter().map(|name| places.get(&name.to_lowercase()).copied()));
    let is_in_order =
        found.iter().enumerate().all(|(own, place)| place.is_none_or(|place| place == own));
    if is_in_order || places.len() < header.len() {
        return Ok((0..names.len()).collect());
    }
    let missing = |name| {
        Fault::whole(format!("the header has the strategies in another order, but has no `{name}`"))
    };
    found.into_iter().zip(names).map(|(place, name)| place.ok_or_else(|| missing(name))).collect()
}

/// A CSV file with one round's payoffs in each row, read in constant memory.
///
/// A header with the actions' names is optional, and so is a first column of labels, of dates, or of
/// numbers under `round`, `time`, `t`, `step`, `period`, `day`, `month`, `year`, `date` or `index`.
pub struct PayoffRows {
    path: PathBuf,
    numbers: Numbers,
}

impl PayoffRows {
    /// Opens the file, and reads its header.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, FormatError> {
        let numbers = Sheet::read(path.as_ref(), |sheet| Numbers::new(sheet, Content::Rounds))?;
        Ok(Self { path: path.as_ref().to_owned(), numbers })
    }

    /// The number of payoffs in a round.
    pub fn actions(&self) -> usize {
        self.numbers.values.len()
    }

    /// The actions' names, or none.
    pub fn names(&self) -> &[String] {
        &self.numbers.column_labels
    }

    /// The next round's payoffs.
    pub fn next_round(&mut self) -> Result<Option<&[f64]>, FormatError> {
        let has_more = self.numbers.advance().map_err(|fault| fault.in_file(&self.path))?;
        Ok(has_more.then_some(&self.numbers.values))
    }
}
