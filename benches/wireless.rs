//! Prints the table of the wireless solvers beside sequential water-filling and cvxpy, on one thread.

use gamedyn::games::wireless::{Rayleigh, Wireless};
use gamedyn::solvers::wireless::{Method, Solvable, WirelessSolver};
use gamedyn_benches::{Python, Result, race, row};
use serde_json::json;

fn main() -> Result {
    let python = Python::from_arguments()?;
    for (users, transmit, receive, draws) in
        [(4, 2, 4, 100), (16, 4, 16, 30), (64, 4, 32, 10), (256, 4, 64, 3)]
    {
        let fading = Rayleigh { users, transmit, receive, budget: 10.0, seed: 1 };
        let games =
            (0..draws).map(|draw| fading.mimo(draw)).collect::<std::result::Result<Vec<_>, _>>()?;
        let job = format!("{users} users, {transmit} × {receive} antennas");
        row(&job, "Water-filling", compare(&games));
        if users <= 16 {
            let (game, channels) = (&games[0], games[0].channels());
            let entries = |user: usize| {
                let own = channels.subcols(user * transmit, transmit).row_iter();
                Vec::from_iter(
                    own.map(|row| Vec::from_iter(row.iter().map(|entry| [entry.re, entry.im]))),
                )
            };
            let input = json!({"channels": Vec::from_iter((0..users).map(entries)), "budget": 10});
            let theirs = python.run("cvxpy_mimo.py", &[], &input)?;
            let ours = game.rates(&WirelessSolver::new().equilibrium(game)?.profile)?.sum_capacity;
            assert!(
                theirs["result"]
                    .as_f64()
                    .is_none_or(|capacity| (capacity / ours - 1.0).abs() < 1e-5)
            );
            row(
                &job,
                "cvxpy",
                [theirs["seconds"].as_f64().unwrap_or(f64::NAN), compare(&games[..1])[1]],
            );
        }
    }
    let fading = Rayleigh { users: 100, receive: 256, seed: 1, ..Rayleigh::default() };
    let games =
        (0..3).map(|draw| fading.power(draw)).collect::<std::result::Result<Vec<_>, _>>()?;
    row("100 users on 256 channels", "Water-filling", compare(&games));
    Ok(())
}

/// The mean times of sequential water-filling and of the default, each to a certified gap of 1e-9.
fn compare(games: &[impl Solvable]) -> [f64; 2] {
    let solve = |method| {
        let solver = WirelessSolver::new().method(method).gap(1e-9);
        games.iter().for_each(|game| assert!(solver.equilibrium(game).unwrap().gap <= 1e-9));
    };
    race([&mut || solve(Method::Sequential), &mut || solve(Method::Fastest)])
        .map(|time| time / games.len() as f64)
}
