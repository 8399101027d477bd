//! A game file is read or refused.
#![no_main]

use gamedyn_formats::{GameOptions, read_game};
use gamedyn_fuzz::saved;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(read_game(saved("game.toml", bytes), &GameOptions::default()));
});
