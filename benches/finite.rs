//! Prints the table of finite games' solvers and learners beside their peers, on one thread.

use gamedyn::analysis::Concept;
use gamedyn::core::vectorized;
use gamedyn::dynamics::RepeatedGame;
use gamedyn::dynamics::learners::{FictitiousPlay, Matching, RegretMatching};
use gamedyn::games::{FiniteGame, Matrix};
use gamedyn::solvers::finite::{FiniteSolver, Method};
use gamedyn::vector::add_scaled;
use gamedyn::{Learner, Profile};
use gamedyn_benches::{Python, Result, race, row};
use little_sorry::{PcfrPlusRegretMatcher, RegretMinimizer};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

const ROUNDS: usize = 100_000;

fn main() -> Result {
    let python = Python::from_arguments()?;
    // The peer's time, once its result is found to be `ours` within `tolerance`.
    let peer = |job: &str, game: &FiniteGame, ours: f64, tolerance: f64| -> Result<f64> {
        let table =
            |player| Vec::from_iter((0..game.outcome_count()).map(|at| game.payoff(player, at)));
        let input = json!({"actions": game.actions(), "tables": Vec::from_iter((0..game.actions().len()).map(table))});
        let output = python.run("finite_games.py", &[job], &input)?;
        match output["result"].as_f64() {
            Some(theirs) if (theirs - ours).abs() > tolerance => {
                Err(format!("{job}: {theirs} against {ours}").into())
            }
            _ => Ok(output["seconds"].as_f64().unwrap_or(f64::NAN)),
        }
    };
    let first_payoff =
        |game: &FiniteGame, profile: &Profile| game.clone().utilities(profile).unwrap()[0];

    let game = zero_sum(1000)?;
    for (gap, job, name) in [(1e-6, "halpern", "Halpern PDHG"), (1e-10, "interior_point", "HiGHS")]
    {
        let solver = FiniteSolver::new().gap(gap);
        let [ours] = race([&mut || assert!(solver.nash(&game).unwrap().gap <= gap)]);
        let value = first_payoff(&game, &solver.nash(&game)?.profile);
        row(
            &format!("Zero-sum 1000 × 1000 to {gap:e}"),
            name,
            [peer(job, &game, value, 2e-6)?, ours],
        );
    }

    let game = zero_sum(100)?;
    let value = first_payoff(&game, &FiniteSolver::new().nash(&game)?.profile);
    let check = |profile: Profile| assert!((first_payoff(&game, &profile) - value).abs() < 1e-2);
    let predictive =
        || check(average(&game, RegretMatching::new(100, Matching::Predictive).unwrap()));
    row(
        "Predictive regret matching",
        "little-sorry",
        race([&mut || check(little_sorry(&game)), &mut || predictive()]),
    );
    let [ours] = race([&mut || check(average(&game, FictitiousPlay::new(100).unwrap()))]);
    row("Fictitious play", "QuantEcon", [peer("fictitious", &game, value, 1e-2)?, ours]);

    // The best outcome of a random game is often an equilibrium, but not if payoffs nearly cancel.
    for (rivalry, name) in [(0.0, "independent"), (0.9, "opposed")] {
        let games =
            (0..3).map(|seed| random(&[10; 4], rivalry, seed)).collect::<Result<Vec<_>>>()?;
        let solve = |game| FiniteSolver::new().correlated(game, Concept::Correlated).unwrap();
        let [ours] =
            race([&mut || games.iter().for_each(|game| assert!(solve(game).gap <= 1e-10))]);
        let theirs = games
            .iter()
            .map(|game| peer("correlated", game, solve(game).payoffs.iter().sum(), 1e-7));
        row(
            &format!("Best correlated, {name} payoffs"),
            "HiGHS",
            [theirs.sum::<Result<f64>>()? / 3.0, ours / 3.0],
        );
    }

    for actions in [&[50; 2][..], &[5; 5]] {
        let games = (0..8).map(|seed| random(actions, 0.0, seed)).collect::<Result<Vec<_>>>()?;
        let solve = |game, method| FiniteSolver::new().method(method).nash(game).unwrap();
        let limit = |game| first_payoff(game, &solve(game, Method::Logit).profile);
        let theirs =
            games.iter().map(|game| peer("logit", game, limit(game), 1e-5)).sum::<Result<f64>>()?;
        for method in [Method::Fastest, Method::Logit] {
            let [ours] = race([&mut || {
                games.iter().for_each(|game| assert!(solve(game, method).gap <= 1e-10))
            }]);
            row(
                &format!("Nash, {actions:?}, {method:?}"),
                "Gambit's logit",
                [theirs / 8.0, ours / 8.0],
            );
        }
    }
    Ok(())
}

/// Uniform payoffs, less `rivalry` times the players' mean.
fn random(actions: &[usize], rivalry: f64, seed: u64) -> Result<FiniteGame> {
    let (mut random, mut payoffs) = (ChaCha8Rng::seed_from_u64(seed), vec![0.0; actions.len()]);
    Ok(FiniteGame::from_fn(actions, |player, _| {
        if player == 0 {
            payoffs.fill_with(|| random.random());
        }
        payoffs[player] - rivalry * payoffs.iter().sum::<f64>() / actions.len() as f64
    })?)
}

fn zero_sum(size: usize) -> Result<FiniteGame> {
    let mut random = ChaCha8Rng::seed_from_u64(0);
    Ok(FiniteGame::zero_sum(Matrix::from_fn(size, size, |_, _| random.random()))?)
}

/// The average profile of two copies of `learner`.
fn average(game: &FiniteGame, learner: impl Learner + Clone) -> Profile {
    let mut play = RepeatedGame::new(game.clone(), vec![learner; 2]).unwrap();
    let mut sum = Profile::from(vec![vec![0.0; 100]; 2]);
    for _ in 0..ROUNDS {
        let round = play.play().unwrap();
        match round.pure[..] {
            [Some(row), Some(column)] => [row, 100 + column]
                .into_iter()
                .for_each(|at| sum.flat_mut()[at] += 1.0 / ROUNDS as f64),
            _ => vectorized(
                #[inline(always)]
                || add_scaled(sum.flat_mut(), 1.0 / ROUNDS as f64, round.profile.flat()),
            ),
        }
    }
    sum
}

/// The same with the peer's learners. It has no games, so it gets vectorised products in single precision.
fn little_sorry(game: &FiniteGame) -> Profile {
    let tables = [(0, [1, 100]), (1, [100, 1])].map(|(player, [own, other])| {
        Vec::from_iter(
            (0..10_000).map(|at| game.payoff(player, at % 100 * own + at / 100 * other) as f32),
        )
    });
    let (mut learners, mut payoffs) =
        ([(); 2].map(|()| PcfrPlusRegretMatcher::new(100)), [[0.0; 100]; 2]);
    for _ in 0..ROUNDS {
        vectorized(
            #[inline(always)]
            || {
                for player in 0..2 {
                    payoffs[player].fill(0.0);
                    for (column, weight) in tables[player]
                        .chunks_exact(100)
                        .zip(learners[1 - player].current_strategy())
                    {
                        payoffs[player]
                            .iter_mut()
                            .zip(column)
                            .for_each(|(sum, payoff)| *sum += weight * payoff);
                    }
                }
            },
        );
        learners
            .iter_mut()
            .zip(&payoffs)
            .for_each(|(learner, payoffs)| learner.update_regret(payoffs));
    }
    Vec::from_iter(
        learners.iter().map(|learner| learner.best_weight().into_iter().map(f64::from).collect()),
    )
    .into()
}
