//! What a command prints: a summary for a person, or one JSON object.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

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
    /// Adds a line to the summary.
    pub fn row(&mut self, label: &str, text: impl Display) {
        self.rows.push((label.to_owned(), text.to_string()));
    }

    /// Adds a key to the JSON object.
    pub fn field(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.to_owned(), value.into());
    }

    pub fn print(self, json: bool) -> Result<ExitCode, Error> {
        let width = self.rows.iter().map(|(label, _)| label.chars().count()).max().unwrap_or(0);
        let text = match json {
            true => format!("{}\n", Value::Object(self.fields)),
            false => {
                self.rows.iter().map(|(label, text)| format!("{label:width$}  {text}\n")).collect()
            }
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

/// `1 link`, `2 links`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
