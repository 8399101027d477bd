use gamedyn_core::{ConvexGame, Profile, Status};
use gamedyn_games::classics::{cournot, rock_paper_scissors};
use gamedyn_games::{ClosureGame, FormulaGame};
use gamedyn_geometry::{Ball, Bounds, Budget, Product, Set, Simplex};
use gamedyn_solvers::convex::ConvexSolver;

use crate::assert_near;

#[track_caller]
fn solved(game: &(impl ConvexGame<Set = Set> + Clone)) -> Vec<f64> {
    let solution = ConvexSolver::new().equilibrium(game).unwrap();
    assert!(solution.status == Status::Converged && solution.gap <= 1e-10, "{solution:?}");
    solution.profile.flat().to_vec()
}

#[test]
fn cournot_in_any_units() {
    for (firms, unit) in [(2, 1.0), (50, 1.0), (3, 1e-6), (3, 1e8)] {
        let outputs = solved(&cournot(firms, 10.0 * unit, unit).unwrap());
        assert_near(&outputs, &vec![9.0 * unit / (firms + 1) as f64; firms], 1e-9 * unit);
    }
}

#[test]
fn the_nearest_point_of_each_set() {
    let target = [0.8, 0.4, -0.2];
    let length = 0.84f64.sqrt();
    let interval = || Set::from(Bounds::new([[0.0, 0.5]]).unwrap());
    let cases: [(Set, [f64; 3]); 7] = [
        (Simplex::new(3, 1.0).unwrap().into(), [0.7, 0.3, 0.0]),
        (Budget::new(3, 2.0).unwrap().into(), [0.8, 0.4, 0.0]),
        (Bounds::orthant(3).unwrap().into(), [0.8, 0.4, 0.0]),
        (Bounds::space(3).unwrap().into(), target),
        (Ball::new(3, 0.5).unwrap().into(), target.map(|x| 0.5 * x / length)),
        (Set::custom(Ball::new(3, 2.0).unwrap()), target),
        (Product::new([interval(), interval(), interval()]).unwrap().into(), [0.5, 0.4, 0.0]),
    ];
    for (set, nearest) in cases {
        let game = FormulaGame::minimization(set, |x| {
            (0..3).map(|i| (x[i] - target[i]) * (x[i] - target[i])).sum()
        });
        assert_near(&solved(&game.unwrap()), &nearest, 1e-8);
    }
}

#[test]
fn games_whose_flows_cycle_or_spiral_out() {
    let planes = vec![Bounds::space(1).unwrap().into(); 2];
    let saddle = FormulaGame::continuous(planes, |x| {
        vec![(x[0] - 1.0) * (x[1] + 2.0), -(x[0] - 1.0) * (x[1] + 2.0)]
    });
    assert_near(&solved(&saddle.unwrap()), &[1.0, -2.0], 1e-9);
    for loss in [1.0, 2.0, 20.0] {
        let solver = ConvexSolver::new().start_at([0.9, 0.1, 0.0].into());
        let solution = solver.equilibrium(&rock_paper_scissors(1.0, loss).unwrap()).unwrap();
        assert_near(solution.profile.flat(), &[1.0 / 3.0; 3], 1e-10);
    }
}

#[test]
fn payoffs_that_are_infinite_on_the_boundary_or_badly_conditioned() {
    let weights = [1.0, 1e-4, 3.0, 100.0];
    let sets = vec![Simplex::new(4, 1.0).unwrap().into()];
    let game =
        FormulaGame::continuous(sets, |x| vec![(0..4).map(|i| weights[i] * x[i].ln()).sum()]);
    assert_near(&solved(&game.unwrap()), &weights.map(|weight| weight / 104.0001), 1e-9);

    let valley = FormulaGame::minimization(Bounds::space(2).unwrap(), |x| {
        1e8 * (x[0] - x[1]) * (x[0] - x[1]) + (x[0] - 3.0) * (x[0] - 3.0)
    });
    assert_near(&solved(&valley.unwrap()), &[3.0, 3.0], 1e-6);
}

/// Patch i yields rᵢ − xᵢ, so those in use share one level.
#[test]
fn a_population_too_large_for_a_jacobian() {
    let richness = |patch: usize| (patch as f64 * 0.618).fract();
    let game = ClosureGame::population(
        [Simplex::new(20_000, 2500.0).unwrap()],
        move |x: &[f64], yields: &mut [f64]| {
            (0..x.len())
                .for_each(|i| yields[i] = richness(i) - x[i] * (1.0 + (i % 50) as f64) / 25.0);
        },
    );
    let crowds = solved(&game);
    let level = |i: usize| richness(i) - crowds[i] * (1.0 + (i % 50) as f64) / 25.0;
    let best = (0..20_000).map(level).fold(f64::MIN, f64::max);
    assert!((0..20_000).all(|i| crowds[i] == 0.0 || best - level(i) < 1e-6));
}

#[test]
fn a_game_with_no_equilibrium_stalls() {
    let rising =
        FormulaGame::continuous(vec![Bounds::orthant(1).unwrap().into()], |x| vec![x[0]]).unwrap();
    assert_eq!(ConvexSolver::new().equilibrium(&rising).unwrap().status, Status::Stalled);
    assert!(ConvexSolver::new().start_at(Profile::from([-1.0])).equilibrium(&rising).is_err());
}
