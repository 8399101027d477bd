//! Finite games and game files, in the forms that people save.

mod game_files;
mod matrices;
mod nfg;

use std::fs;

use gamedyn_formats::{GameOptions, Loaded, Reading};
use gamedyn_games::{AnyGame, NamedGame};

fn read_with(
    name: &str,
    contents: impl AsRef<[u8]>,
    options: &GameOptions,
) -> Result<Loaded, String> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.npy"),
        npy("<i8", false, "(2, 3)", [1i64, 2, 3, 4, 5, 6].map(i64::to_le_bytes).concat()),
    )
    .unwrap();
    fs::write(folder.path().join(name), contents).unwrap();
    gamedyn_formats::read_game(folder.path().join(name), options).map_err(|error| error.to_string())
}

fn read(name: &str, contents: impl AsRef<[u8]>) -> Result<NamedGame, String> {
    let reading = (name.ends_with("csv") || name.ends_with("npy")).then_some(Reading::ZeroSum);
    match read_with(name, contents, &GameOptions::default().reading(reading))? {
        Loaded::Game(game) => Ok(game),
        _ => panic!("roads"),
    }
}

/// Each player's numbers of actions, and payoffs with the first player's action fastest.
fn tables_of(game: &AnyGame) -> (Vec<usize>, Vec<Vec<f64>>) {
    let AnyGame::Finite(game) = game else { panic!("not finite") };
    let table =
        |player| (0..game.outcome_count()).map(|outcome| game.payoff(player, outcome)).collect();
    (game.actions(), (0..game.actions().len()).map(table).collect())
}

fn npy(kind: &str, is_fortran: bool, shape: &str, data: Vec<u8>) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!(
        "{:<117}\n",
        format!("{{'descr': '{kind}', 'fortran_order': {order}, 'shape': {shape}, }}")
    );
    [&b"\x93NUMPY\x01\x00\x76\x00"[..], header.as_bytes(), &data].concat()
}

fn assert_faults(name: &str, cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let error = read_with(
            name,
            text,
            &GameOptions::default().reading(name.ends_with("csv").then_some(Reading::Symmetric)),
        )
        .unwrap_err();
        assert!(error.contains(message), "{text:?} gave {error}");
    }
}
