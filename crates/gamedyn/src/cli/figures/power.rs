//! Exponential learning in the power game.

use gamedyn::analysis::Stability;
use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::games::Names;
use gamedyn::games::wireless::{PowerGame, Rayleigh, Wireless};
use gamedyn::plot::{Chart, Portrait};
use gamedyn::solvers::wireless::WirelessSolver;
use gamedyn::{ConvexGame, Potential};

use super::runs::{curve, last, names, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let mut pair = PowerGame::new([[2.0, 1.0], [1.0, 1.5]], &[4.0, 1.0], &[1.0; 2])?;
    let (mut flow, best) =
        (ScoreFlow::replicator(pair.clone())?, WirelessSolver::new().equilibrium(&pair)?.profile);
    let users = |count: usize| Vec::from_iter((1..=count).map(|user| format!("user {user}")));
    let portrait = Portrait::new(
        pair.sets(),
        &Names { players: users(2), ..names(2, "channel 1,channel 2") },
    )?
    .title("Two users on two channels");
    let portrait = portrait
        .levels("sum capacity", |powers| pair.potential(powers.flat()))
        .orbits(&mut flow)
        .mark(&best, Stability::Stable);

    let mut game =
        Rayleigh { users: 4, receive: 5, budget: 2.0, seed: 3, ..Rayleigh::default() }.power(0)?;
    let (mut flow, best) =
        (ScoreFlow::replicator(game.clone())?, WirelessSolver::new().equilibrium(&game)?.profile);
    let start = flow.center();
    let (run, most) = (record(&mut flow, &start, 100.0)?, game.potential(best.flat()));
    let capacity = curve(&run, |powers| game.potential(powers.flat()));
    let rates =
        curve(&run, |powers| game.rates(powers).map_or(f64::NAN, |rates| rates.own.iter().sum()));
    let claims = [
        claim("The sum capacity never falls; its largest fall is", swings(&capacity)[1], ..1e-10),
        claim(
            "Learning reaches the equilibrium; its gap is",
            game.gap(&Simulation::until(3000.0).run(&mut flow, &start)?.profile)?,
            ..1e-8,
        ),
        claim(
            "The users' own rates add up to less than the sum capacity; their share is",
            last(&rates) / most,
            ..0.99,
        ),
    ];
    let chart = Chart::new("Four users on five channels", "time", "nats")
        .line("sum capacity", capacity)
        .dashed("its maximum", [[0.0, most], [100.0, most]]);
    let bars = Chart::of_profile(
        "Their equilibrium",
        "power",
        &best,
        &Names {
            players: users(4),
            ..names(4, "channel 1,channel 2,channel 3,channel 4,channel 5")
        },
    );
    Drawn::new(
        3,
        [portrait.into(), chart.line("sum of own rates", rates).into(), bars.into()],
        claims,
    )
}
