//! A network, its trips and its nodes, with `|` between them, are read or refused.
#![no_main]

use gamedyn_formats::{GameOptions, read_game, tntp};
use gamedyn_fuzz::saved;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(3, |&byte| byte == b'|');
    let [network, _, nodes] = ["x_net.tntp", "x_trips.tntp", "x_node.tntp"]
        .map(|name| saved(name, parts.next().unwrap_or_default()));
    drop(read_game(network, &GameOptions::default()));
    drop(tntp::read_positions(nodes));
});
