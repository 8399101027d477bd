//! The matrix replicator against water-filling, and against learning on a grid.

use std::f64::consts::{PI, SQRT_2};

use gamedyn::dynamics::{MatrixReplicator, ScoreFlow, Simulation};
use gamedyn::games::wireless::{MimoGame, Rayleigh};
use gamedyn::games::{FiniteGame, Names};
use gamedyn::geometry::Set;
use gamedyn::geometry::hermitian::Eigen;
use gamedyn::plot::Chart;
use gamedyn::solvers::wireless::{Method, WirelessSolver};
use gamedyn::{ConvexGame, Potential, Profile};

use super::runs::{curve, last, names, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

const BUDGET: f64 = 10.0;

/// `count` beams of two antennas, spread evenly over their sphere.
fn beams(count: usize) -> Vec<[f64; 4]> {
    let beam = |index: usize| {
        let (height, angle) =
            (1.0 - (2 * index + 1) as f64 / count as f64, PI * (3.0 - 5f64.sqrt()) * index as f64);
        let across = SQRT_2 * (1.0 - height * height).sqrt();
        [1.0 + height, across * angle.cos(), across * angle.sin(), 1.0 - height]
            .map(|part| part * BUDGET / 2.0)
    };
    (0..count).map(beam).collect()
}

/// The sum capacity that two users reach with the replicator, if each has only `count` beams.
fn on_grid(game: &mut MimoGame, count: usize) -> Result<f64, Error> {
    let beams = beams(count);
    let mut finite = FiniteGame::from_fn(&[count; 2], |_, chosen| {
        game.potential(&[beams[chosen[0]], beams[chosen[1]]].concat())
    })?;
    let mut flow = ScoreFlow::replicator(finite.clone())?;
    let start = flow.center();
    Ok(finite
        .utilities(&Simulation::until(2000.0).tolerance(1e-6).run(&mut flow, &start)?.profile)?[0])
}

pub fn draw() -> Result<Drawn, Error> {
    let mut game =
        Rayleigh { users: 2, transmit: 2, receive: 2, budget: BUDGET, seed: 2 }.mimo(0)?;
    let best = WirelessSolver::new().gap(1e-14).equilibrium(&game)?.profile;
    let most = game.potential(best.flat());
    let mut exponential =
        ScoreFlow::new(game.clone(), game.sets().iter().map(Set::usual_regularizer))?;
    let (start, time) = (exponential.center(), 1000.0);
    let runs = [
        record(&mut MatrixReplicator::new(game.clone())?, &start, time)?,
        record(&mut exponential, &start, time)?,
    ];
    let [replicator, learning] = runs
        .each_ref()
        .map(|run| curve(run, |profile| (most - game.potential(profile.flat())).max(1e-12)));
    let mut filling = vec![replicator[0]];
    for digits in 0..24 {
        let end = WirelessSolver::new()
            .method(Method::Sequential)
            .gap(10f64.powf(-0.5 * f64::from(digits)))
            .equilibrium(&game)?;
        filling
            .push([end.iterations as f64, (most - game.potential(end.profile.flat())).max(1e-12)]);
    }
    let grids =
        [4, 8, 16, 32, 64, 128].map(|count| Ok([count as f64, most - on_grid(&mut game, count)?]));
    let grids = grids.into_iter().collect::<Result<Vec<_>, Error>>()?;
    let stray = |profile: &Profile| {
        profile
            .strategies()
            .map(|own| (own[0] + own[3] - BUDGET).abs().max(-Eigen::new(own).values[0]))
            .fold(0.0, f64::max)
    };
    let claims = [
        claim(
            "The matrix replicator stays positive and on budget; it strays by",
            swings(&curve(&runs[0], stray))[0],
            ..1e-13,
        ),
        claim("It reaches the sum capacity, and ends below it by", last(&replicator), ..1e-8),
        claim(
            "Water-filling wins: it gets within 1e-9 in this many sweeps",
            filling.iter().find(|point| point[1] < 1e-9).map_or(f64::NAN, |point| point[0]),
            ..30.0,
        ),
        claim("Learning on a grid of 128 beams each ends below it by", last(&grids), 1e-3..),
    ];
    let first =
        Chart::new("Two users with two antennas", "time, or sweeps", "capacity missing (nats)")
            .log_x()
            .log_y();
    let first = first
        .line("matrix replicator", replicator)
        .line("exponential learning", learning)
        .line("water-filling", filling);
    let second =
        Chart::new("The replicator on a grid", "beams for each user", "capacity missing (nats)")
            .log_x()
            .log_y()
            .line("", grids.clone())
            .dots("", grids);
    let modes =
        Names { players: vec!["user 1".into(), "user 2".into()], ..names(2, "mode 1,mode 2") };
    let third = runs[0].samples()[..160].iter().fold(
        gamedyn::Trajectory::default(),
        |mut run, (time, profile)| {
            run.push(*time, crate::wireless::eigenvalues(profile));
            run
        },
    );
    Drawn::new(
        3,
        [
            first.into(),
            second.into(),
            Chart::of_trajectory("Eigenvalues under the replicator", &third, &modes)
                .y_label("power")
                .into(),
        ],
        claims,
    )
}
