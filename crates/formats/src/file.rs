//! Text from files, and files from writers.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::FormatError;
use crate::error::Fault;

/// Hands the text of the file at `path` to `parse`.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, Fault>,
) -> Result<T, FormatError> {
    let bytes = fs::read(path).map_err(Fault::from);
    bytes
        .and_then(|bytes| parse(&encoding_rs::UTF_8.decode(&bytes).0))
        .map_err(|fault| fault.in_file(path))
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
