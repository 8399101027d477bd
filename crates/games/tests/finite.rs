//! Expected payoffs against plain sums over outcomes, and Jacobians against differences.

use gamedyn_core::{ConvexGame, Game, Lanes, Profile, distance};
use gamedyn_games::{ClosureGame, FiniteGame, GameError, SymmetricGame, classics};

fn payoff(player: usize, outcome: &[usize]) -> f64 {
    outcome.iter().fold(player as f64, |mix, &action| (7.0 * mix + action as f64).sin())
}

#[test]
fn expectations_match_a_sum_over_outcomes() {
    for actions in [&[3][..], &[1, 1], &[2, 5], &[30, 40], &[2, 1, 3], &[9, 8, 7], &[2; 6]] {
        let strategy = |&count: &usize| {
            Vec::from_iter((1..=count).map(|k| 2.0 * k as f64 / (count * (count + 1)) as f64))
        };
        let profile = Profile::from(Vec::from_iter(actions.iter().map(strategy)));
        let mut expected = vec![0.0; profile.flat().len()];
        let mut game = FiniteGame::from_fn(actions, |player, outcome| {
            let others = (0..actions.len()).filter(|&other| other != player);
            let chance: f64 = others.map(|other| profile[other][outcome[other]]).product();
            expected[profile.layout().range(player).start + outcome[player]] +=
                chance * payoff(player, outcome);
            payoff(player, outcome)
        })
        .unwrap();
        let mut found = expected.clone();
        game.evaluate(profile.flat(), &mut found);
        assert!(distance(&found, &expected) < 1e-14, "{actions:?}");

        let lanes = Vec::from_iter(profile.flat().iter().map(|&x| Lanes([x; Lanes::COUNT])));
        let mut results = lanes.clone();
        game.incentives(0.0, profile.flat(), &mut found);
        game.incentives_lanes(Lanes::default(), &lanes, &mut results);
        assert!(distance(&Vec::from_iter(results.iter().map(|lanes| lanes.0[9])), &found) < 1e-14);
    }
}

#[test]
fn exact_jacobians_match_differences() {
    let tensor = gamedyn_games::AnyGame::Finite(FiniteGame::from_fn(&[2, 3], payoff).unwrap());
    for mut game in
        classics::ALL.iter().map(|classic| classic.build(|_| None).unwrap().game).chain([tensor])
    {
        let (dim, mut twin) = (game.layout().dim(), game.clone());
        let mut plain = ClosureGame::continuous(game.sets().to_vec(), move |x, payoffs| {
            twin.incentives(0.0, x, payoffs)
        });
        let point = Vec::from_iter((0..dim).map(|index| 0.15 * index as f64));
        let (mut exact, mut measured) = (vec![0.0; dim * dim], vec![0.0; dim * dim]);
        game.jacobian(&point, &mut exact);
        plain.jacobian(&point, &mut measured);
        assert!(distance(&exact, &measured) < 1e-8, "{game:?}");
    }
}

#[test]
fn a_large_offset_costs_no_digits() {
    let mut game = FiniteGame::zero_sum([[1e15 + 1.0, 1e15], [1e15, 1e15 + 3.0]]).unwrap();
    assert_eq!((game.payoff(0, 3), game.payoff(1, 0)), (1e15 + 3.0, -1e15 - 1.0));
    let mut payoffs = [0.0; 4];
    game.incentives(0.0, &[0.5, 0.5, 0.9, 0.1], &mut payoffs);
    assert!((payoffs[0] - payoffs[1] - 0.6).abs() < 1e-15);
    assert_eq!(
        game.expected_payoffs(&"0,1/0,1".parse().unwrap()).unwrap(),
        [1e15 + 3.0, -1e15 - 3.0]
    );
}

#[test]
fn what_is_no_game_is_refused() {
    assert_eq!(FiniteGame::from_fn(&[2, 0], payoff).unwrap_err(), GameError::Empty);
    assert_eq!(FiniteGame::from_fn(&[], payoff).unwrap_err(), GameError::Empty);
    assert_eq!(FiniteGame::from_fn(&[1000; 9], payoff).unwrap_err(), GameError::TooLarge);
    assert!(SymmetricGame::new([[1.0, 2.0]]).is_err() && SymmetricGame::new([[f64::NAN]]).is_err());
    assert!(FiniteGame::bimatrix([[1.0, 2.0]], [[1.0], [2.0]]).is_err());
    assert!(classics::matching_pennies().unwrap().one_population().is_err());
}
