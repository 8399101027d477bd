//! Games in TOML or JSON, with formulas and parameters.

mod congestion;
mod context;
mod finite;
mod formulas;
mod nonlinear;
mod value;
mod wireless;

use std::collections::BTreeMap;
use std::path::Path;

use gamedyn_games::NamedGame;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::context::{Context, suggest};
use self::value::Value;
use crate::error::Fault;
use crate::{FormatError, GameOptions, Loaded, file};

/// What every kind of file has.
#[derive(Deserialize)]
struct Head {
    kind: Kind,
    version: Option<u32>,
    #[serde(default)]
    title: String,
    #[serde(default)]
    parameters: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Finite,
    Population,
    Continuous,
    Congestion,
    Power,
    Mimo,
    Nonlinear,
}

/// The keys of one kind of file. It passes over those of the [`Head`], and refuses all others.
///
/// The file is read twice, once for each, because one reading by kind would lose the lines.
macro_rules! body {
    ($name:ident { $($(#[$attribute:meta])* $key:ident: $kind:ty,)* }) => {
        #[derive(serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            #[serde(default, rename = "kind")]
            _kind: serde::de::IgnoredAny,
            #[serde(default, rename = "version")]
            _version: serde::de::IgnoredAny,
            #[serde(default, rename = "title")]
            _title: serde::de::IgnoredAny,
            #[serde(default, rename = "parameters")]
            _parameters: serde::de::IgnoredAny,
            $($(#[$attribute])* $key: $kind,)*
        }
    };
}
use body;

pub(crate) fn read(path: &Path, options: &GameOptions) -> Result<Loaded, FormatError> {
    let is_json = file::ending(path) == "json";
    file::read(path, |text| {
        let Head { kind, version, title, parameters } = parse(text, is_json)?;
        version.map(f64::from).map_or(Ok(()), file::check_version)?;
        let context = Context::new(path, text, &parameters, &options.parameters)?;
        let mut game: NamedGame = match kind {
            Kind::Finite => {
                parse::<finite::File>(text, is_json)?.build(&context, options.reading)?
            }
            Kind::Population => parse::<formulas::Populations>(text, is_json)?.build(&context)?,
            Kind::Continuous => parse::<formulas::Players>(text, is_json)?.build(&context)?,
            Kind::Power => parse::<wireless::Power>(text, is_json)?.build(&context)?,
            Kind::Mimo => parse::<wireless::Mimo>(text, is_json)?.build(&context)?,
            Kind::Nonlinear => {
                return parse::<nonlinear::File>(text, is_json)?
                    .build(&context, title)
                    .map(Loaded::Nonlinear);
            }
            Kind::Congestion => {
                return parse::<congestion::File>(text, is_json)?
                    .build(&context, &options.roads)
                    .map(Loaded::Roads);
            }
        };
        game.names.title = title;
        Ok(Loaded::Game(game))
    })
}

fn parse<T: DeserializeOwned>(text: &str, is_json: bool) -> Result<T, Fault> {
    let parsed = match is_json {
        true => serde_json::from_str(text).map_err(|error| {
            let message = error.to_string();
            (
                error.line(),
                message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause).to_owned(),
            )
        }),
        false => toml::from_str(text).map_err(|error| {
            let before =
                &text.as_bytes()[..error.span().map_or(0, |span| span.start.min(text.len()))];
            (1 + before.iter().filter(|&&byte| byte == b'\n').count(), error.message().to_owned())
        }),
    };
    parsed.map_err(|(line, message)| Fault::malformed(line, explain(message)))
}

/// Turns serde's "unknown field `a`, expected one of `b`, `c`" into a suggestion.
fn explain(message: String) -> String {
    let mut names = message.split('`').skip(1).step_by(2);
    let (Some(unknown), true) = (names.next(), message.starts_with("unknown ")) else {
        return message;
    };
    let what = if message.starts_with("unknown field") { "key" } else { "value" };
    format!("unknown {what} `{unknown}`{}", suggest(unknown, names))
}
