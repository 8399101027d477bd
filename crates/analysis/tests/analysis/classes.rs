//! Potential and dissipative games.

use gamedyn_analysis::{
    Finding, check_potential, dissipativity, dominated_actions, finite_potential, has_potential,
    minty_test,
};
use gamedyn_core::{Game, Potential, Profile, dot};
use gamedyn_games::congestion::{RouteSet, braess};
use gamedyn_games::{ClosureGame, FiniteGame, classics};
use gamedyn_geometry::Simplex;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{classic, profile};

fn mark(finding: Finding) -> char {
    match finding {
        Finding::Proved => '+',
        Finding::Refuted { .. } => '-',
        Finding::NotRefuted { .. } => '?',
    }
}

#[test]
fn the_classics_fall_in_their_classes() {
    for (name, potential, dissipative) in [
        ("rock-paper-scissors", '-', '+'),
        ("good-rock-paper-scissors", '-', '+'),
        ("bad-rock-paper-scissors", '-', '-'),
        ("hawk-dove", '+', '+'),
        ("coordination", '+', '-'),
        ("matching-pennies", '-', '+'),
        ("battle-of-the-sexes", '+', '-'),
        ("shapley", '-', '-'),
        ("jordan", '-', '-'),
        ("foraging", '?', '?'),
        ("cournot", '+', '+'),
    ] {
        let mut game = classic(name);
        assert_eq!(
            (mark(has_potential(&mut game)), mark(dissipativity(&mut game))),
            (potential, dissipative),
            "{name}"
        );

        // With its form hidden, the same game can only be refuted.
        let mut inner = game.clone();
        let mut hidden = ClosureGame::population(
            gamedyn_core::ConvexGame::sets(&game).to_vec(),
            move |x, payoffs| inner.evaluate(x, payoffs),
        );
        let sampled = |mark| if mark == '-' { '-' } else { '?' };
        assert_eq!(
            (mark(has_potential(&mut hidden)), mark(dissipativity(&mut hidden))),
            (sampled(potential), sampled(dissipative)),
            "{name}"
        );

        if let Finding::Refuted { witness } = dissipativity(&mut game) {
            let [x, z] = [0, 1].map(|index| witness[index].flat());
            let (mut at_x, mut at_z) = (x.to_vec(), z.to_vec());
            game.evaluate(x, &mut at_x);
            game.evaluate(z, &mut at_z);
            assert!(dot(&at_x, x) - dot(&at_x, z) - dot(&at_z, x) + dot(&at_z, z) > 1e-9, "{name}");
        }
    }
}

#[test]
fn a_planted_weighted_potential_is_recovered() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let table = Vec::from_iter((0..24).map(|_| random.random::<f64>()));
    let number = |outcome: &[usize]| outcome[0] + 2 * outcome[1] + 6 * outcome[2];
    for weights in [[1.0; 3], [1.0, 0.25, 7.0]] {
        let payoff = |player: usize, outcome: &[usize]| {
            table[number(outcome)] / weights[player] + outcome[(player + 1) % 3] as f64
        };
        let found = finite_potential(&FiniteGame::from_fn(&[2, 3, 4], payoff).unwrap()).unwrap();
        assert_eq!(found.is_exact(), weights == [1.0; 3]);
        assert!(
            (0..24)
                .all(|outcome| (found.values[outcome] - table[outcome] + table[0]).abs() < 1e-13)
        );

        let spoiled = |player: usize, outcome: &[usize]| {
            payoff(player, outcome) + if number(outcome) + player == 0 { 1e-9 } else { 0.0 }
        };
        assert_eq!(finite_potential(&FiniteGame::from_fn(&[2, 3, 4], spoiled).unwrap()), None);
    }
    assert_eq!(finite_potential(&classics::matching_pennies().unwrap()), None);
}

#[test]
fn a_given_potential_is_checked_up_to_a_positive_factor() {
    let mut game = RouteSet::new(&braess()).unwrap().into_game();
    let mut twin = game.clone();
    let mut beckmann = move |x: &Profile| twin.potential(x.flat());
    assert_eq!(mark(check_potential(&mut game, &mut beckmann)), '?');
    assert_eq!(mark(check_potential(&mut game, |x| (beckmann(x) / 100.0).exp())), '?');
    assert_eq!(mark(check_potential(&mut game, |x| -beckmann(x))), '-');
    assert_eq!(mark(check_potential(&mut game, |x| beckmann(x) + 0.1 * x[0][0])), '-');
    assert_eq!(mark(check_potential(&mut game, |_| 1.0)), '-');
}

#[test]
fn mintys_test_passes_only_equilibria_that_attract_from_everywhere() {
    let third = Profile::from([1.0 / 3.0; 3]);
    assert_eq!(mark(minty_test(&mut classic("rock-paper-scissors"), &third).unwrap()), '?');
    assert_eq!(mark(minty_test(&mut classic("bad-rock-paper-scissors"), &third).unwrap()), '-');
    assert_eq!(mark(minty_test(&mut classic("hawk-dove"), &profile("0.51,0.49")).unwrap()), '-');
    let mut lone =
        ClosureGame::population([Simplex::new(1, 1.0).unwrap()], |_, payoffs| payoffs[0] = 1.0);
    assert_eq!(mark(minty_test(&mut lone, &profile("1")).unwrap()), '?');
}

#[test]
fn only_strict_dominance_counts() {
    let game = FiniteGame::bimatrix(
        [[3.0, 0.0], [5.0, 1.0], [5.0, 0.5]],
        [[1.0, 0.0], [0.0, 1.0], [0.0, 0.0]],
    )
    .unwrap();
    assert_eq!(dominated_actions(&game), [vec![true, false, false], vec![false, false]]);
}
