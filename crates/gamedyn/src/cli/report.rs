//! What a command prints: a summary for a person, or one JSON object.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use gamedyn::formats::{self, tables};
use gamedyn::games::{Names, Outcomes};
use serde::{Serialize, Serializer};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::error::Error;
use crate::words::actions_at;

pub struct Report {
    rows: Vec<(String, String)>,
    /// The JSON object, if that is what will be printed.
    fields: Option<Vec<(String, Box<RawValue>)>>,
    folder: Option<PathBuf>,
    /// Whether the gap that was asked for was missed.
    pub fell_short: bool,
}

impl Report {
    pub fn new(is_json: bool) -> Self {
        let fields = is_json.then(Vec::new);
        let mut report = Self { rows: Vec::new(), fields, folder: None, fell_short: false };
        report.field("version", formats::VERSION);
        report
    }

    /// Makes the `folder` for the tables now, so that a long run is not lost to one that cannot be made.
    pub fn prepare(&mut self, folder: Option<&Path>) -> Result<(), Error> {
        let Some(folder) = folder else { return Ok(()) };
        self.folder = Some(folder.to_owned());
        std::fs::create_dir_all(folder)
            .or_else(|error| Error::usage(format!("{}: {error}", folder.display())))
    }

    /// Adds a line to the summary.
    pub fn row(&mut self, label: &str, text: impl Display) {
        self.rows.push((label.to_owned(), text.to_string()));
    }

    /// Adds a key to the JSON object.
    pub fn field(&mut self, key: &str, value: impl Serialize) {
        if let Some(fields) = &mut self.fields {
            fields.retain(|(known, _)| known != key);
            fields.push((key.to_owned(), to_raw_value(&value).unwrap_or_default()));
        }
    }

    /// Adds all keys of a struct.
    pub fn merge(&mut self, value: impl Serialize) {
        if let Ok(Value::Object(fields)) = serde_json::to_value(value) {
            fields.iter().for_each(|(key, value)| self.field(key, value));
        }
    }

    /// Adds lines to the summary under one label.
    pub fn rows(&mut self, label: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().enumerate() {
            self.row(if index == 0 { label } else { "" }, line);
        }
    }

    /// Reports a probability for each outcome, and writes those above 0 to `folder`.
    pub fn distribution(
        &mut self,
        outcomes: &Outcomes,
        names: &Names,
        chances: Vec<f64>,
        folder: Option<&Path>,
    ) -> Result<(), Error> {
        const MOST: usize = 8;
        let mut used = Vec::from_iter((0..chances.len()).filter(|&outcome| chances[outcome] > 0.0));
        if let Some(folder) = folder {
            let header = (0..outcomes.players())
                .map(|player| names.player(player))
                .chain(["probability".to_owned()]);
            let rows = used
                .iter()
                .map(|&outcome| (actions_at(outcomes, outcome, names), vec![chances[outcome]]));
            tables::write_rows(folder.join("distribution.csv"), header, rows)?;
        }
        let likelier = |&a: &usize, &b: &usize| chances[b].total_cmp(&chances[a]).then(a.cmp(&b));
        let count = MOST.min(used.len());
        if used.len() > MOST {
            used.select_nth_unstable_by(MOST, likelier);
        }
        used[..count].sort_by(likelier);
        let line = |&outcome: &usize| {
            format!("{:.6}  {}", chances[outcome], actions_at(outcomes, outcome, names).join(", "))
        };
        let rest = (used.len() > MOST).then(|| format!("and {} more", used.len() - MOST));
        self.rows("outcomes", used.iter().take(MOST).map(line).chain(rest));
        self.field("distribution", chances);
        Ok(())
    }

    pub fn print(mut self) -> Result<ExitCode, Error> {
        if let Some(folder) = self.folder.take() {
            self.row("files", folder.display());
        }
        match self.write(BufWriter::new(io::stdout().lock())) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(u8::from(self.fell_short))),
        }
    }

    fn write(&self, mut out: impl Write) -> io::Result<()> {
        if let Some(fields) = &self.fields {
            serde_json::Serializer::new(&mut out)
                .collect_map(fields.iter().map(|(key, value)| (key, value)))?;
            writeln!(out)?;
        } else {
            let width = self.rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
            let gutter = if width > 0 { "  " } else { "" };
            self.rows
                .iter()
                .try_for_each(|(label, text)| writeln!(out, "{label:width$}{gutter}{text}"))?;
        }
        out.flush()
    }
}
