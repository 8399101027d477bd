//! The command, run as a user runs it.

mod games;
mod learn;
mod nonlinear;
mod pictures;
mod public_roads;
mod roads;
mod solve;
mod wireless;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

/// The folder `$GAMEDYN_DATA/<kind>`. If the variable is not set, says so.
fn data(kind: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("GAMEDYN_DATA").map(|data| PathBuf::from(data).join(kind));
    if folder.is_none() {
        // Unlike `eprintln!`, this is not captured.
        std::io::stderr().write_all(b"skipped: GAMEDYN_DATA is not set\n").unwrap();
    }
    folder
}

/// Runs the command in `folder`, and gives its exit status, output and error output.
fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gamedyn"));
    let output = command.current_dir(folder).args(arguments.split_whitespace()).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

/// The JSON output of a run that must succeed.
fn json(folder: &Path, arguments: &str) -> Value {
    let (status, output, errors) = run(folder, &format!("{arguments} --json"));
    assert_eq!((status, &errors[..]), (0, ""), "{arguments}: {output}");
    serde_json::from_str(&output).unwrap()
}

/// The numbers in the column `name` of a CSV file.
fn column(path: &Path, name: &str) -> Vec<f64> {
    let text = std::fs::read_to_string(path).unwrap();
    let index = text.lines().next().unwrap().split(',').position(|column| column == name).unwrap();
    text.lines().skip(1).map(|row| row.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

#[track_caller]
fn assert_close(found: &Value, expected: f64, tolerance: f64) {
    assert!(
        (found.as_f64().unwrap() / expected - 1.0).abs() <= tolerance,
        "{found} against {expected}"
    );
}

#[track_caller]
fn assert_within(found: &[f64], expected: &[f64], distance: f64) {
    assert_eq!(found.len(), expected.len());
    found
        .iter()
        .zip(expected)
        .for_each(|(a, b)| assert!((a - b).abs() <= distance, "{a} against {b}"));
}

/// All numbers in a JSON value, in order.
fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |list| list.iter().flat_map(numbers).collect(),
    )
}

/// A new folder with these files.
fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// Checks that each command ends with status 2 and a message that names its cause.
#[track_caller]
fn assert_refused(folder: &Path, cases: &[(&str, &str)]) {
    for (arguments, cause) in cases {
        let (status, _, errors) = run(folder, arguments);
        assert!(status == 2 && errors.contains(cause), "{arguments}: {errors}");
    }
}
