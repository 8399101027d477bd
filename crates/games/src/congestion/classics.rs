//! The two networks that every course on selfish routing starts with.

use super::{Class, CongestionGame, Latency, Link, Network, Trip};

/// Pigou's network: one unit of traffic, and two roads that cost x and 1.
///
/// At equilibrium everyone takes the first. The price of anarchy is 4/3.
pub fn pigou() -> CongestionGame {
    affine_game(&[(1, 2, 0.0, 1.0), (1, 2, 1.0, 0.0)], Trip::new(1, 2, 1.0))
}

/// Braess's network: six units of traffic, and a shortcut, the last link, that slows everyone.
///
/// Each of the three routes costs 92 at equilibrium, a total of 552 against the optimum's 498.
pub fn braess() -> CongestionGame {
    let links = [
        (1, 2, 0.0, 10.0),
        (1, 3, 50.0, 1.0),
        (2, 4, 50.0, 1.0),
        (3, 4, 0.0, 10.0),
        (2, 3, 10.0, 1.0),
    ];
    affine_game(&links, Trip::new(1, 4, 6.0))
}

fn affine_game(links: &[(u64, u64, f64, f64)], trip: Trip) -> CongestionGame {
    let links = links
        .iter()
        .map(|&(from, to, time, slope)| (from, to, Link::new(Latency::affine(time, slope))));
    let game =
        Network::new(links).and_then(|network| CongestionGame::new(network, [Class::new([trip])]));
    game.expect("the classic networks are valid")
}
