//! What a command prints: a summary for a person, or one JSON object.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use gamedyn::Profile;
use gamedyn::analysis::{Stability, Standing};
use gamedyn::formats::tables;
use gamedyn::games::{Names, Outcomes};
use serde_json::{Map, Value};

use crate::error::Error;

#[derive(Default)]
pub struct Report {
    rows: Vec<(String, String)>,
    fields: Map<String, Value>,
    /// Whether the gap that was asked for was missed.
    pub fell_short: bool,
}

impl Report {
    /// A report that is only this `text`.
    pub fn verbatim(text: &str) -> Self {
        Self { rows: vec![(String::new(), text.to_owned())], ..Self::default() }
    }

    /// Adds a line to the summary.
    pub fn row(&mut self, label: &str, text: impl Display) {
        self.rows.push((label.to_owned(), text.to_string()));
    }

    /// Adds a key to the JSON object.
    pub fn field(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.to_owned(), value.into());
    }

    /// Adds a key for anything that serde can write.
    pub fn record(&mut self, key: &str, value: impl serde::Serialize) {
        self.field(key, serde_json::to_value(value).unwrap_or_default());
    }

    /// Adds all keys of a struct.
    pub fn merge(&mut self, value: impl serde::Serialize) {
        if let Ok(Value::Object(fields)) = serde_json::to_value(value) {
            self.fields.extend(fields);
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
        used.sort_by(|&a, &b| chances[b].total_cmp(&chances[a]));
        let line = |&outcome: &usize| {
            format!("{:.6}  {}", chances[outcome], actions_at(outcomes, outcome, names).join(", "))
        };
        let rest = (used.len() > MOST).then(|| format!("and {} more", used.len() - MOST));
        self.rows("outcomes", used.iter().take(MOST).map(line).chain(rest));
        self.field("distribution", chances);
        Ok(())
    }

    pub fn print(self, json: bool) -> Result<ExitCode, Error> {
        let width = self.rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        let gutter = if width > 0 { "  " } else { "" };
        let text = match json {
            true => format!("{}\n", Value::Object(self.fields)),
            false => self
                .rows
                .iter()
                .map(|(label, text)| format!("{label:width$}{gutter}{text}\n"))
                .collect(),
        };
        match io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(ExitCode::from(u8::from(self.fell_short))),
        }
    }
}

/// `value` to `digits` significant digits, in the notation that a person would choose.
pub fn rounded(value: f64, digits: usize) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value == 0.0 || (1e-3..1e12).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// The first few `values`, each to `digits` significant digits.
pub fn listed(values: &[f64], digits: usize) -> String {
    let more = if values.len() > 8 { ", …" } else { "" };
    Vec::from_iter(values.iter().take(8).map(|&value| rounded(value, digits))).join(", ") + more
}

/// `1 link`, `2 links`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A profile in one line, by name. Coordinates of 0 are left out of a long strategy, and then the smallest.
pub fn shown(profile: &Profile, names: &Names) -> String {
    const MOST: usize = 6;
    let strategies = profile.strategies().enumerate().take(MOST).map(|(player, strategy)| {
        let is_named = (0..strategy.len())
            .any(|index| names.strategy(player, index) != (index + 1).to_string());
        if !is_named && strategy.len() <= MOST {
            return format!(
                "({})",
                Vec::from_iter(strategy.iter().map(|&x| rounded(x, 6))).join(", ")
            );
        }
        let is_origin = strategy.iter().all(|&x| x == 0.0);
        let mut listed = Vec::from_iter(
            (0..strategy.len())
                .filter(|&index| strategy[index] != 0.0 || strategy.len() == 1 || is_origin),
        );
        listed.sort_by(|&a, &b| strategy[b].abs().total_cmp(&strategy[a].abs()));
        let more = if listed.len() > MOST {
            format!(" and {} more", listed.len() - MOST)
        } else {
            String::new()
        };
        listed.truncate(MOST);
        listed.sort_unstable();
        let entry = |index: usize| {
            format!("{}: {}", names.strategy(player, index), rounded(strategy[index], 6))
        };
        format!("({}{more})", Vec::from_iter(listed.into_iter().map(entry)).join(", "))
    });
    let more = if profile.layout().players() > MOST { " …" } else { "" };
    format!("{}{more}", Vec::from_iter(strategies).join(" "))
}

/// What was shown of a profile, in words.
pub fn standing(standing: Standing) -> &'static str {
    match standing {
        Standing::NotAtRest => "not an equilibrium",
        Standing::Undecided => "undecided: gradients cannot show an equilibrium at a kink",
        Standing::RestPoint => "rest point of the replicator, not an equilibrium",
        Standing::KktPoint => "KKT point",
        Standing::StrictLocalEquilibrium => "strict local equilibrium",
        Standing::NashEquilibrium => "Nash equilibrium",
    }
}

/// The name of each player's action at `outcome`.
pub fn actions_at(outcomes: &Outcomes, outcome: usize, names: &Names) -> Vec<String> {
    (0..outcomes.players())
        .map(|player| names.strategy(player, outcomes.action(player, outcome)))
        .collect()
}

pub fn stability(stability: Stability) -> &'static str {
    match stability {
        Stability::Stable => "stable",
        Stability::Saddle => "saddle",
        Stability::Unstable => "unstable",
        Stability::Undecided => "undecided",
    }
}
