//! The solvers of finite and convex games, against closed forms, plain loops and each other.

mod convex;
mod correlated;
mod descent;
mod nash;

use gamedyn_core::{Profile, sup_distance};
use gamedyn_games::FiniteGame;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A game with payoffs in [0, 1), or with whole payoffs below `levels`.
fn random_game(actions: &[usize], levels: Option<u32>, seed: u64) -> FiniteGame {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let payoff = |_, _: &[usize]| match levels {
        Some(levels) => f64::from(random.random_range(0..levels)),
        None => random.random(),
    };
    FiniteGame::from_fn(actions, payoff).unwrap()
}

/// The largest gain from deviating, by a loop that shares nothing with the solvers.
fn largest_gain(game: &FiniteGame, profile: &Profile) -> f64 {
    let actions = game.actions();
    let mut values = Vec::from_iter(actions.iter().map(|&count| vec![0.0; count]));
    for outcome in 0..game.outcome_count() {
        let mut rest = outcome;
        let played = Vec::from_iter(actions.iter().map(|count| (rest % count, rest /= count).0));
        for player in 0..actions.len() {
            let others = (0..actions.len()).filter(|&other| other != player);
            let chance: f64 = others.map(|other| profile[other][played[other]]).product();
            values[player][played[player]] += chance * game.payoff(player, outcome);
        }
    }
    let gains = values.iter().zip(profile.strategies()).map(|(values, strategy)| {
        assert!(
            strategy.iter().all(|&x| x >= 0.0)
                && (strategy.iter().sum::<f64>() - 1.0).abs() < 1e-13
        );
        let earned: f64 = values.iter().zip(strategy).map(|(value, x)| value * x).sum();
        values.iter().fold(f64::MIN, |a, &b| a.max(b)) - earned
    });
    gains.fold(0.0, f64::max)
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() == expected.len() && sup_distance(found, expected) <= tolerance,
        "{found:?} against {expected:?}"
    );
}
