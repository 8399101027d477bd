use gamedyn_analysis::{Concept, deviation_gains, joint_gap};
use gamedyn_core::dot;
use gamedyn_games::FiniteGame;
use gamedyn_games::classics::{rock_paper_scissors, shapley};
use gamedyn_solvers::SolveError;
use gamedyn_solvers::finite::FiniteSolver;

use crate::{assert_near, random_game};

const CONCEPTS: [Concept; 2] = [Concept::Correlated, Concept::Coarse];

#[test]
fn aumanns_game_of_chicken_with_and_without_a_forbidden_action() {
    let chicken = FiniteGame::bimatrix([[6.0, 2.0], [7.0, 0.0]], [[6.0, 7.0], [2.0, 0.0]]).unwrap();
    let wider = FiniteGame::bimatrix(
        [[6.0, 2.0], [7.0, 0.0], [-1e12; 2]],
        [[6.0, 7.0], [2.0, 0.0], [1.0, 2.0]],
    )
    .unwrap();
    for concept in CONCEPTS {
        let best = FiniteSolver::new().correlated(&chicken, concept).unwrap();
        assert_near(&best.distribution, &[0.5, 0.25, 0.25, 0.0], 1e-14);
        assert_near(&best.payoffs, &[5.25, 5.25], 1e-13);
        let best = FiniteSolver::new().correlated(&wider, concept).unwrap();
        assert!(best.gap <= 1e-10);
        assert_near(&best.distribution, &[0.5, 0.25, 0.0, 0.25, 0.0, 0.0], 1e-12);
    }
}

#[test]
fn the_hannan_set_is_larger_in_rock_paper_scissors() {
    let game = rock_paper_scissors(1.0, 1.0).unwrap().two_players().unwrap();
    let draws = Vec::from_iter((0..9).map(|outcome| f64::from(outcome % 4 == 0)));
    for (concept, most) in CONCEPTS.into_iter().zip([1.0 / 3.0, 1.0]) {
        let best = FiniteSolver::new().correlated_maximizing(&game, concept, &draws).unwrap();
        assert!(best.gap <= 1e-10 && (dot(&best.distribution, &draws) - most).abs() < 1e-13);
        assert!(FiniteSolver::new().correlated(&game, concept).unwrap().gap <= 1e-10);
    }
    let best = FiniteSolver::new().correlated(&shapley().unwrap(), Concept::Correlated).unwrap();
    assert!((best.payoffs.iter().sum::<f64>() - 1.0).abs() < 1e-13);
    assert_eq!(
        FiniteSolver::new().correlated_maximizing(&game, Concept::Coarse, &[1.0]),
        Err(SolveError::Objective(9))
    );
}

#[test]
fn the_best_total_grows_from_nash_to_correlated_to_coarse() {
    for seed in 0..400 {
        let actions = [&[7, 5][..], &[3, 4, 2], &[2, 3, 2, 3], &[1, 4], &[5], &[12, 12]]
            [seed as usize / 2 % 6];
        let mut game = random_game(actions, (seed % 2 == 1).then_some(2 + seed as u32 % 5), seed);
        let nash = FiniteSolver::new().nash(&game).unwrap().profile;
        let mut total: f64 = game.utilities(&nash).unwrap().iter().sum();
        for concept in CONCEPTS {
            let best = FiniteSolver::new().correlated(&game, concept).unwrap();
            let (gap, sum) =
                (joint_gap(&game, &best.distribution, concept).unwrap(), best.payoffs.iter().sum());
            assert!(
                gap <= best.gap && best.gap <= 1e-10 && sum >= total - 1e-9,
                "{seed}, {concept:?}: {best:?}"
            );
            total = sum;
        }
    }
}

#[test]
fn a_dominated_action_is_no_threat() {
    let game = FiniteGame::bimatrix(
        [[3.0, 0.0, 0.0], [5.0, 1.0, -1e12]],
        [[3.0, 5.0, -1.0], [0.0, 1.0, -1.0]],
    )
    .unwrap();
    assert_eq!(
        FiniteSolver::new().correlated(&game, Concept::Correlated).unwrap().payoffs,
        [1.0, 1.0]
    );
}

#[test]
fn the_travellers_dilemma_has_only_its_lowest_claims() {
    let claim =
        |own: usize, other: usize| own.min(other) as f64 + 2.0 * other.cmp(&own) as i8 as f64;
    for claims in [3, 30, 99] {
        let game =
            FiniteGame::from_fn(&[claims; 2], |player, at| claim(at[player], at[1 - player]))
                .unwrap();
        let best = FiniteSolver::new().correlated(&game, Concept::Correlated).unwrap();
        assert!(
            best.gap <= 1e-10 && (best.distribution[0] - 1.0).abs() < 1e-12,
            "{claims}: {}",
            best.gap
        );
    }
}

#[test]
fn one_disastrous_outcome_hides_no_gain() {
    for seed in 0..200 {
        let actions = [&[2, 2][..], &[4, 3], &[3, 2, 3], &[6, 6]][seed as usize % 4];
        let plain = random_game(actions, None, seed);
        let disaster = seed as usize * 7 % plain.outcome_count();
        let table = |player| {
            let payoff = |at| if at == disaster { -1e12 } else { plain.payoff(player, at) };
            (0..plain.outcome_count()).map(payoff).collect()
        };
        let game =
            FiniteGame::from_tables(actions, (0..actions.len()).map(table).collect()).unwrap();
        for concept in CONCEPTS {
            let best = FiniteSolver::new().correlated(&game, concept).unwrap();
            let gains = deviation_gains(&game, &best.distribution, concept).unwrap();
            // A coarse one may rest on a threat of probability 1e-12, whose optimality rounding hides.
            let is_certified = best.gap <= 1e-10;
            assert!(
                (is_certified
                    || concept == Concept::Coarse && best.status == gamedyn_core::Status::Stalled)
                    && gains.iter().all(|&gain| gain < 1e-6),
                "{seed} {concept:?}: {} {gains:?}",
                best.gap
            );
        }
    }
}
