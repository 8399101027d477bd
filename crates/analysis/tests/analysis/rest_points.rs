//! Rest points, stability and the tests at a point.

use gamedyn_analysis::{
    RestPoint, Stability, Standing, certify, finite_gap, linearize, rest_points, scaled_gap,
};
use gamedyn_core::{ConvexGame, sup_distance};
use gamedyn_games::classics::rock_paper_scissors;
use gamedyn_games::{AnyGame, FiniteGame, FormulaGame, Matrix, SymmetricGame};
use gamedyn_geometry::{Ball, Bounds, Budget, Burg, Set, Simplex};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{classic, profile};

fn equilibria<G: ConvexGame<Set = Set> + Clone + Sync>(game: &G) -> Vec<RestPoint> {
    rest_points(game)
        .unwrap()
        .points
        .into_iter()
        .filter(|point| point.standing.is_equilibrium())
        .collect()
}

#[test]
fn the_three_kinds_of_rock_paper_scissors() {
    for (win, loss, stability) in [
        (1.0, 1.0, Stability::Undecided),
        (2.0, 1.0, Stability::Stable),
        (1.0, 2.0, Stability::Unstable),
    ] {
        let found = rest_points(&rock_paper_scissors(win, loss).unwrap()).unwrap();
        let [corners @ .., center] = &found.points[..] else { panic!() };
        assert!(
            found.is_complete
                && corners.len() == 3
                && corners.iter().all(|corner| corner.local.stability == Stability::Saddle)
        );
        assert!(
            sup_distance(
                &center.local.eigenvalues[0],
                &[(loss - win) / 6.0, (win + loss) * 3f64.sqrt() / 6.0]
            ) < 1e-14
        );
        assert_eq!(
            (center.local.stability, center.local.is_evolutionarily_stable),
            (stability, Some(win > loss))
        );
    }
}

#[test]
fn coordination_has_seven_equilibria_and_three_are_stable() {
    let found = equilibria(&classic("coordination"));
    assert_eq!(
        found.iter().map(|point| point.local.stability == Stability::Stable).collect::<Vec<_>>(),
        [true, true, true, false, false, false, false]
    );
    assert!(sup_distance(found[6].profile.flat(), &[6.0 / 11.0, 3.0 / 11.0, 2.0 / 11.0]) < 1e-15);
}

/// Zeeman's example.
#[test]
fn a_stable_point_need_not_be_evolutionarily_stable() {
    let game = SymmetricGame::new([[0.0, 6.0, -4.0], [-3.0, 0.0, 5.0], [-1.0, 3.0, 0.0]]).unwrap();
    let center = equilibria(&game).pop().unwrap();
    assert_eq!(
        (center.local.stability, center.local.is_evolutionarily_stable),
        (Stability::Stable, Some(false))
    );
}

#[test]
fn evolutionary_stability_with_ties_looks_only_at_feasible_mutants() {
    // On the mutants (a, b) the form is −a² − b² − 2·cross·ab, negative for a, b ≥ 0 if cross > −1.
    for (cross, is_stable) in [(3.0, true), (-0.9, true), (-1.0, false), (-3.0, false)] {
        let game = SymmetricGame::new([[0.0, 0.0, 0.0], [0.0, -1.0, -cross], [0.0, -cross, -1.0]])
            .unwrap();
        let local =
            linearize(&game, &[game.sets()[0].usual_regularizer()], &profile("1,0,0")).unwrap();
        assert_eq!(local.is_evolutionarily_stable, Some(is_stable), "{cross}");
    }
}

#[test]
fn eigenvalues_depend_on_the_regulariser() {
    let game = classic("hawk-dove");
    // Burg's mobility at ½ is half of entropy's.
    let under_burg =
        linearize(&game, &[Burg::new(game.sets()[0].clone()).unwrap()], &profile("0.5,0.5"))
            .unwrap();
    assert_eq!(
        (equilibria(&game)[0].local.eigenvalues[0], under_burg.eigenvalues[0]),
        ([-0.5, 0.0], [-0.25, 0.0])
    );
}

#[test]
fn a_continuum_is_reported_as_one() {
    // The last two strategies are twins, and together mix with the first at 1 : 99.
    let game = SymmetricGame::new([[0.0, 99.0, 99.0], [1.0, 0.0, 0.0], [1.0, 0.0, 0.0]]).unwrap();
    let found = rest_points(&game).unwrap().points;
    assert_eq!(
        found.iter().map(|point| point.continuum).collect::<Vec<_>>(),
        [0, 0, 0, 0, 0, 1, 1]
    );
    assert!(
        (found[6].profile[0][0] - 0.99).abs() < 1e-14
            && found[6].standing == Standing::NashEquilibrium
    );
    let zero = FiniteGame::zero_sum([[0.0; 2]; 2]).unwrap();
    assert_eq!(
        equilibria(&zero).iter().map(|point| point.continuum).collect::<Vec<_>>(),
        [0, 0, 0, 0, 1, 1, 1, 1, 2]
    );
}

#[test]
fn scale_and_forbidden_actions_do_not_move_equilibria() {
    for scale in [1.0, 1e-16, 1e12] {
        let scaled = |rows: [[f64; 2]; 3]| rows.map(|row| row.map(|payoff| scale * payoff));
        let game = FiniteGame::bimatrix(
            scaled([[3.0, 3.0], [2.0, 5.0], [0.0, 6.0]]),
            scaled([[3.0, 2.0], [2.0, 6.0], [3.0, 1.0]]),
        );
        let found = equilibria(&game.unwrap());
        assert_eq!(found.len(), 3);
        assert!(found.iter().any(|point| sup_distance(
            point.profile.flat(),
            &[0.8, 0.2, 0.0, 2.0 / 3.0, 1.0 / 3.0]
        ) < 1e-14));
    }
    let mut pennies = FiniteGame::zero_sum([[1.0, -1.0], [-1.0, 1.0], [-1e12, -1e12]]).unwrap();
    assert_eq!(
        equilibria(&pennies).iter().map(|point| point.profile.clone()).collect::<Vec<_>>(),
        [profile("0.5,0.5,0/0.5,0.5")]
    );
    assert_eq!(finite_gap(&mut pennies, &profile("1,0,0/1,0")), Ok(1.0));
}

/// Wilson's theorem: almost every finite game has an odd number of equilibria.
#[test]
fn random_games_have_an_odd_number_of_equilibria() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for actions in [&[3, 4][..], &[5, 5], &[2, 2, 2], &[3, 2, 2]].repeat(25) {
        let mut game = FiniteGame::from_fn(actions, |_, _| random.random()).unwrap();
        let found = equilibria(&game);
        assert_eq!(found.len() % 2, 1, "{actions:?}");
        assert!(found.iter().all(|point| finite_gap(&mut game, &point.profile).unwrap() < 1e-12));
    }
}

#[test]
fn a_large_game_gets_its_corners_and_its_interior() {
    let found = rest_points(
        &SymmetricGame::new(Matrix::from_fn(120, 120, |i, j| -f64::from(i == j))).unwrap(),
    )
    .unwrap();
    assert!(!found.is_complete && !found.searched_all_faces);
    assert_eq!(found.points.last().unwrap().local.stability, Stability::Stable);
}

#[test]
fn nonlinear_games_on_other_sets() {
    let foraging = equilibria(&classic("foraging"));
    assert!(
        foraging.len() == 1 && sup_distance(foraging[0].profile.flat(), &[3.5, 2.0, 0.5]) < 1e-12
    );
    let cournot = equilibria(&classic("cournot"));
    assert_eq!(
        (cournot.len(), cournot[0].standing, cournot[0].local.stability),
        (1, Standing::NashEquilibrium, Stability::Stable)
    );

    let sets = vec![
        Budget::new(2, 1.0).unwrap().into(),
        Bounds::orthant(1).unwrap().into(),
        Ball::new(1, 5.0).unwrap().into(),
    ];
    let mixed = FormulaGame::continuous(sets, |x| {
        vec![x[0].ln() + 3.0 * x[1].ln(), x[2].sqrt() - x[2] * x[0], -(x[3] - x[2]).pow(2.0)]
    });
    let found = equilibria(&mixed.unwrap());
    assert!(
        found.len() == 1 && sup_distance(found[0].profile.flat(), &[0.25, 0.75, 4.0, 4.0]) < 1e-12,
        "{found:?}"
    );
    assert_eq!(found[0].standing, Standing::KktPoint);
}

#[test]
fn a_certificate_says_what_was_shown() {
    let standing =
        |game: &mut AnyGame, text| certify(game, &profile(text), None, 1e-9).unwrap().standing;
    let ladder = FormulaGame::population(vec![Simplex::new(3, 1.0).unwrap().into()], |_| {
        [0.0, 1.0, 2.0].map(Into::into).to_vec()
    });
    let mut ladder = AnyGame::Formula(ladder.unwrap());
    let standings = ["0.5,0.5,0", "0,1,0", "0,0,1"].map(|text| standing(&mut ladder, text));
    assert_eq!(standings, [Standing::NotAtRest, Standing::RestPoint, Standing::NashEquilibrium]);
    assert!(
        certify(&mut ladder, &profile("1,1,1"), None, 1e-9).is_err()
            && certify(&mut ladder, &profile("1,0"), None, 1e-9).is_err()
    );

    // The bottom of a valley has no slope, and is the worst place to be.
    let valley =
        FormulaGame::continuous(vec![Bounds::space(1).unwrap().into()], |x| vec![x[0] * x[0]])
            .unwrap();
    assert_eq!(standing(&mut AnyGame::Formula(valley), "0"), Standing::KktPoint);
    assert_eq!(
        standing(&mut classic("prisoners-dilemma"), "1e-12,0.999999999999"),
        Standing::NashEquilibrium
    );
}

#[test]
fn the_scaled_gap_does_not_depend_on_units() {
    let gap = |unit: f64| {
        let mut game =
            FormulaGame::continuous(vec![Bounds::new([[0.0, 1.0]]).unwrap().into()], |x| {
                vec![-unit * (x[0] - 0.5).pow(2.0)]
            });
        scaled_gap(game.as_mut().unwrap(), &profile("0.49"), Some(&profile("0"))).unwrap()
    };
    assert!([1.0, 1e-20, 1e20].iter().all(|&unit| (gap(unit) - 0.02 * 0.51).abs() < 1e-15));
}
