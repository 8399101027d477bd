//! Text from files, and files from writers.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::FormatError;
use crate::error::Fault;

/// The version of the formats of game files and saved results. A file that names none has version 1.
pub const VERSION: u32 = 1;

/// Refuses a file that names a `version` which this release does not know.
pub(crate) fn check_version(version: f64) -> Result<(), Fault> {
    if version == f64::from(VERSION) {
        return Ok(());
    }
    Err(Fault::whole(format!(
        "the file has version {version} of the format, and this release reads version {VERSION}"
    )))
}

/// Hands the text of the file at `path` to `parse`.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, FormatError> {
    let bytes = fs::read(path).map_err(Fault::from);
    let parsed = bytes.and_then(|bytes| {
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        // Some spreadsheets on a Mac end lines with a lone carriage return.
        if text.contains('\n') { parse(&text) } else { parse(&text.replace('\r', "\n")) }
    });
    parsed.map_err(|fault| fault.in_file(path))
}

/// Replaces the file at `path` with what `fill` writes, only once all of it is written.
pub(crate) fn write(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FormatError> {
    let replace = || {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // `create_new` gives the usual permissions, where a temporary file would be private.
        let mut draft =
            tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
        let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file_mut());
        fill(&mut writer)?;
        writer.into_inner()?;
        draft.persist(path)?;
        io::Result::Ok(())
    };
    replace().map_err(|error| Fault::from(error).in_file(path))
}

/// What follows the last dot of a file's name, in lower case.
pub(crate) fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
