//! `gamedyn solve` on a wireless game.

use std::f64::consts::LN_2;

use gamedyn::Status;
use gamedyn::formats::tables;
use gamedyn::games::{AnyGame, NamedGame, Names};
use gamedyn::plot::Chart;
use gamedyn::solvers::wireless::{self, WirelessSolver};

use super::{Job, Method};
use crate::built_in::Channels;
use crate::error::Error;
use crate::wireless::{allocation, describe, in_nats_and_bits, strategy_names};
use crate::words::{rounded, shown};

pub(super) fn solve(mut named: NamedGame, job: &mut Job) -> Result<(), Error> {
    let method = job.method(&[
        (Method::Sequential, wireless::Method::Sequential),
        (Method::Simultaneous, wireless::Method::Simultaneous),
    ])?;
    let solver = WirelessSolver::new().method(method).stopping(job.stopping.clone());
    if let Some(draws) = job.options.draws {
        return average(&solver, draws, job);
    }
    let (solution, label) = match &named.game {
        AnyGame::Power(game) => (solver.equilibrium(game)?, "powers"),
        AnyGame::Mimo(game) => (solver.equilibrium(game)?, "eigenvalues"),
        _ => return Error::usage("this is no wireless game"),
    };
    job.ended(
        "equilibrium",
        solution.status,
        solution.gap,
        (solution.iterations, "step"),
        solution.seconds,
    );
    if solution.status == Status::Stalled && solution.gap < 1e-6 {
        job.report.row("", "double precision cannot certify a smaller gap by this method");
    }
    describe(&mut named, &solution.profile, &mut job.report, job.options.out.as_deref())?;
    let powers = allocation(&named.game, &solution.profile);
    job.report.row(label, shown(&powers, &Names::default()));
    job.draw(|| Chart::of_profile("Equilibrium", "power", &powers, &strategy_names(&named)))
}

fn average(solver: &WirelessSolver, draws: u64, job: &mut Job) -> Result<(), Error> {
    let ergodic = match job.options.game.built_in().channels()? {
        Some(Channels::Power(fading)) => solver.ergodic(draws, |draw| fading.power(draw))?,
        Some(Channels::Mimo(fading)) => solver.ergodic(draws, |draw| fading.mimo(draw))?,
        None => {
            return Error::usage(
                "--draws needs a generated channel: the built-in `power` or `mimo`",
            );
        }
    };
    job.ended(
        "equilibria",
        ergodic.status,
        ergodic.gap,
        (ergodic.iterations, "step"),
        ergodic.seconds,
    );
    job.report.row("draws", ergodic.capacities.len());
    job.report.row("ergodic capacity", in_nats_and_bits(ergodic.sum_capacity));
    job.report.rows(
        "standard error",
        ergodic.standard_error.map(|error| format!("{} nats", rounded(error, 2))),
    );
    job.report.field("draws", ergodic.capacities.len());
    for key in ["sum_capacity", "ergodic_capacity"] {
        job.report.field(key, ergodic.sum_capacity);
    }
    job.report.field("sum_capacity_bits", ergodic.sum_capacity / LN_2);
    job.report.field("standard_error", ergodic.standard_error);
    job.draw(|| {
        let mut sorted = ergodic.capacities.clone();
        sorted.sort_by(f64::total_cmp);
        let shares = sorted
            .iter()
            .zip(1..)
            .map(|(&capacity, rank)| [capacity, f64::from(rank) / sorted.len() as f64]);
        Chart::new("Outage", "sum capacity (nats)", "share of draws below").line("", shares)
    })?;
    let Some(folder) = &job.options.out else { return Ok(()) };
    let rows = ergodic
        .capacities
        .iter()
        .zip(1..)
        .map(|(&capacity, draw): (_, u64)| (vec![draw.to_string()], vec![capacity]));
    Ok(tables::write_rows(folder.join("draws.csv"), ["draw", "sum_capacity"], rows)?)
}
