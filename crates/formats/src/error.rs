use std::path::{Path, PathBuf};
use std::{fmt, io};

use gamedyn_games::GameError;
use gamedyn_games::congestion::CongestionError;

/// A file that cannot be read or written. It prints as `file:line: cause`.
#[derive(Debug, thiserror::Error)]
pub struct FormatError {
    /// The file.
    pub path: PathBuf,
    /// The line, counted from 1, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its text does not follow the format, or could mean two things.
    #[error("{0}")]
    Malformed(String),
    /// It holds less than it declares.
    #[error("the file is cut short: it declares {declared} {what} but holds {found}")]
    CutShort {
        /// What was counted.
        what: &'static str,
        /// The number in the file's header.
        declared: f64,
        /// The number in its body.
        found: f64,
    },
    /// It is another kind of file.
    #[error(
        "this is a {found} file, where a {expected} file is needed; are the two the wrong way round?"
    )]
    WrongKind {
        /// The kind that was asked for.
        expected: &'static str,
        /// The kind that it is.
        found: &'static str,
    },
    /// It is a network, and no trips were named or found.
    #[error("found no trips file beside it, such as X_trips.tntp for X_net.tntp")]
    NoTrips,
    /// It holds one matrix, which could be two games.
    #[error("one matrix could be a symmetric game or a zero-sum one, and nothing says which")]
    OneMatrix,
    /// It is well formed, but describes no valid road network.
    #[error(transparent)]
    Congestion(#[from] CongestionError),
    /// It is well formed, but describes no valid game.
    #[error(transparent)]
    Game(#[from] GameError),
}

impl fmt::Display for FormatError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.path.display(), self.cause)
    }
}

/// A cause and its line, from a parser that does not know the file's name.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: Option<usize>,
    pub cause: Cause,
}

impl Fault {
    pub(crate) fn malformed(line: usize, message: String) -> Self {
        Self { line: Some(line), cause: Cause::Malformed(message) }
    }

    /// A fault that has no one line.
    pub(crate) fn whole(message: impl Into<String>) -> Self {
        Cause::Malformed(message.into()).into()
    }

    /// `what` was needed on `line`, where the file has `found`.
    pub(crate) fn expected(line: usize, what: &str, found: &str) -> Self {
        let shown: String = found.chars().take(40).flat_map(char::escape_debug).collect();
        let found = if shown.is_empty() { "nothing".to_owned() } else { format!("`{shown}`") };
        Self::malformed(line, format!("expected {what}, found {found}"))
    }

    pub(crate) fn in_file(self, path: &Path) -> FormatError {
        FormatError { path: path.to_owned(), line: self.line, cause: self.cause }
    }
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        Self { line: None, cause: cause.into() }
    }
}
