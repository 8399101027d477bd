//! A sheet is read or refused, as each kind of table.
#![no_main]

use gamedyn_formats::tables::{PayoffRows, read_routes};
use gamedyn_formats::{GameOptions, RoadOptions, read_game, read_matrix};
use gamedyn_fuzz::saved;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = saved("sheet.csv", bytes);
    drop(read_matrix(&path));
    drop(read_routes(&path));
    if let Ok(mut rows) = PayoffRows::open(&path) {
        while let Ok(Some(payoffs)) = rows.next_round() {
            assert!(payoffs.iter().all(|payoff| payoff.is_finite()));
        }
    }
    let roads = RoadOptions::default().trips([&path]);
    drop(read_game(&path, &GameOptions::default().roads(roads)));
});
