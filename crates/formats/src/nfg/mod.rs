//! Finite games in Gambit's `.nfg` files. Outcomes run with the first player's action fastest.

mod parser;
mod tokens;

use std::io;
use std::path::Path;

use gamedyn_games::{FiniteGame, Names};

use crate::{FormatError, file};

/// Reads a game in either of the format's forms: a list of payoffs, or a list of outcomes.
pub fn read(path: impl AsRef<Path>) -> Result<(FiniteGame, Names), FormatError> {
    file::read(path.as_ref(), parser::parse)
}

/// Writes a game as a list of payoffs, which read back exactly. Missing names are written empty.
pub fn write(path: impl AsRef<Path>, game: &FiniteGame, names: &Names) -> Result<(), FormatError> {
    let quoted = |name: Option<&String>| match name.map_or("", String::as_str) {
        name if name.ends_with('\\') => {
            Err(io::Error::other(format!("the format cannot end a name with a backslash: {name}")))
        }
        name => Ok(format!("\"{}\"", name.replace('"', "\\\""))),
    };
    let list = |names: Option<&Vec<String>>, count: usize| {
        let quoted: io::Result<Vec<_>> =
            (0..count).map(|index| quoted(names.and_then(|names| names.get(index)))).collect();
        io::Result::Ok(format!("{{ {} }}", quoted?.join(" ")))
    };
    file::write(path.as_ref(), |out| {
        let actions = game.actions();
        writeln!(
            out,
            "NFG 1 R {} {}\n{{",
            quoted(Some(&names.title))?,
            list(Some(&names.players), actions.len())?
        )?;
        for (player, &count) in actions.iter().enumerate() {
            writeln!(out, "{}", list(names.strategies.get(player), count)?)?;
        }
        writeln!(out, "}}\n")?;
        for outcome in 0..game.outcome_count() {
            (0..actions.len())
                .try_for_each(|player| write!(out, "{} ", game.payoff(player, outcome)))?;
            writeln!(out)?;
        }
        Ok(())
    })
}
