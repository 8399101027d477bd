//! Expected payoffs against plain sums over outcomes, and Jacobians against differences.

use gamedyn_core::{ConvexGame, Game, Lanes, Profile, sup_distance};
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
        assert!(sup_distance(&found, &expected) < 1e-14, "{actions:?}");

        let lanes = Vec::from_iter(profile.flat().iter().map(|&x| Lanes([x; Lanes::COUNT])));
        let mut results = lanes.clone();
        game.incentives(0.0, profile.flat(), &mut found);
        game.incentives_lanes(Lanes::default(), &lanes, &mut results);
        assert!(
            sup_distance(&Vec::from_iter(results.iter().map(|lanes| lanes.0[9])), &found) < 1e-14
        );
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
        assert!(sup_distance(&exact, &measured) < 1e-8, "{game:?}");
    }
}

#[test]
fn a_large_offset_costs_no_digits() {
    let mut game = FiniteGame::zero_sum([[1e15 + 1.0, 1e15], [1e15, 1e15 + 3.0]]).unwrap();
    assert_eq!((game.payoff(0, 3), game.payoff(1, 0)), (1e15 + 3.0, -1e15 - 1.0));
    let mut payoffs = [0.0; 4];
    game.incentives(0.0, &[0.5, 0.5, 0.9, 0.1], &mut payoffs);
    assert!((payoffs[0] - payoffs[1] - 0.6).abs() < 1e-15);
    assert_eq!(game.utilities(&"0,1/0,1".parse().unwrap()).unwrap(), [1e15 + 3.0, -1e15 - 3.0]);
}

#[test]
fn what_is_no_game_is_refused() {
    assert_eq!(FiniteGame::from_fn(&[2, 0], payoff).unwrap_err(), GameError::Empty);
    assert_eq!(FiniteGame::from_fn(&[], payoff).unwrap_err(), GameError::Empty);
    assert_eq!(
        FiniteGame::from_fn(&[1000; 9], payoff).unwrap_err(),
        GameError::TooLarge(FiniteGame::MAX_PAYOFFS)
    );
    assert!(SymmetricGame::new([[1.0, 2.0]]).is_err() && SymmetricGame::new([[f64::NAN]]).is_err());
    assert!(FiniteGame::bimatrix([[1.0, 2.0]], [[1.0], [2.0]]).is_err());
    assert!(classics::matching_pennies().unwrap().one_population().is_err());
}

#[test]
fn only_actions_that_exist_make_an_outcome() {
    let game = FiniteGame::from_fn(&[2, 2], payoff).unwrap();
    assert_eq!(game.outcomes().of(&[Some(0), Some(1)]), Some(2));
    assert_eq!(
        [game.outcomes().of(&[Some(2), Some(0)]), game.outcomes().of(&[Some(1)])],
        [None; 2]
    );
}

#[test]
fn the_jacobian_of_an_affine_game_keeps_its_digits_beside_a_large_constant() {
    let sets = [gamedyn_geometry::Simplex::new(2, 1.0).unwrap()];
    let game = ClosureGame::population(sets, |x, payoffs| {
        payoffs.copy_from_slice(&[1e4 - x[0], 1e4 - 3.0 * x[1]])
    });
    let mut jacobian = [0.0; 4];
    game.with_shape(gamedyn_core::Shape::default().affine(true))
        .jacobian(&[0.3, 0.7], &mut jacobian);
    assert!(sup_distance(&jacobian, &[-1.0, 0.0, 0.0, -3.0]) < 2e-11, "{jacobian:?}");
}

#[test]
fn no_power_at_all_is_not_certified() {
    use gamedyn_games::wireless::{PowerGame, Wireless};
    let mut game = PowerGame::new([[1.0, 2.0]], &[1.0], &[1.0, 1.0]).unwrap();
    assert_eq!(game.gap(&[0.0, 0.0].into()), Err(GameError::Outside(0)));
}
