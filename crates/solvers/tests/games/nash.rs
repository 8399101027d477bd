use std::time::Duration;

use gamedyn_analysis::{Standing, rest_points};
use gamedyn_core::{Game, Status, sup_distance};
use gamedyn_games::classics::{hawk_dove, matching_pennies, rock_paper_scissors};
use gamedyn_games::{FiniteGame, Matrix, SymmetricGame};
use gamedyn_solvers::LogitPath;
use gamedyn_solvers::finite::{FiniteSolver, Listing, Method};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{assert_near, largest_gain, random_game};

const METHODS: [Method; 3] = [Method::Fastest, Method::LemkeHowson, Method::Logit];

#[track_caller]
fn solved(game: &FiniteGame, method: Method) -> Vec<f64> {
    let solution = FiniteSolver::new().method(method).nash(game).unwrap();
    assert!(
        solution.status == Status::Converged && solution.gap <= 1e-10,
        "{method:?}: {solution:?}"
    );
    solution.profile.flat().to_vec()
}

fn matrix_of(game: &FiniteGame) -> Matrix {
    let [rows, columns] = game.actions()[..] else { panic!("not a matrix game") };
    Matrix::from_fn(rows, columns, |row, column| game.payoff(0, column * rows + row))
}

#[test]
fn a_thousand_random_games_half_of_them_full_of_ties() {
    let (mut random, mut mixed) = (ChaCha8Rng::seed_from_u64(1), 0);
    for seed in 0..1000 {
        let players = random.random_range(2..=5);
        let actions = Vec::from_iter(
            (0..players).map(|_| random.random_range(2..=[12, 6, 4, 3][players - 2])),
        );
        let game = random_game(&actions, (seed % 2 == 1).then(|| random.random_range(2..8)), seed);
        // Most have a pure equilibrium, so the path is also made to solve each.
        for method in [Method::Fastest, Method::Logit] {
            let solution = FiniteSolver::new().method(method).nash(&game).unwrap();
            assert!(
                solution.gap <= 1e-10 && largest_gain(&game, &solution.profile) <= 1e-9,
                "{seed}, {method:?}: {solution:?}"
            );
            mixed += usize::from(method == Method::Fastest && solution.iterations > 0);
        }
    }
    assert!(mixed > 150);
}

#[test]
fn pivoting_ends_in_degenerate_games_and_in_one_population() {
    for seed in 0..300 {
        let size = 2 + seed as usize % 14;
        let game = random_game(&[size, size], Some(2 + seed as u32 % 3), seed);
        let solution = FiniteSolver::new().method(Method::LemkeHowson).nash(&game).unwrap();
        assert!(largest_gain(&game, &solution.profile) <= 1e-13, "{seed}");

        let population = SymmetricGame::new(matrix_of(&game)).unwrap();
        for method in METHODS {
            let shares = FiniteSolver::new().method(method).symmetric(&population).unwrap().profile;
            let both = vec![shares.flat().to_vec(); 2].into();
            assert!(
                largest_gain(&population.two_players().unwrap(), &both) <= 1e-9,
                "{seed}, {method:?}"
            );
        }
    }
}

#[test]
fn zero_sum_games_of_any_shape_and_rank() {
    let mut matrices = Vec::new();
    for (seed, shape) in
        [[3, 300], [40, 40], [120, 90], [60, 400], [200, 200]].into_iter().enumerate()
    {
        matrices.extend(
            [None, Some(2), Some(5)]
                .map(|levels| matrix_of(&random_game(&shape, levels, seed as u64))),
        );
    }
    let small = matrices[3].clone();
    matrices.push(Matrix::from_fn(120, 120, |i, j| small[(i % 40, j % 40)]));
    matrices.push(Matrix::from_fn(100, 100, |i, j| f64::from(i == j)));
    matrices.push(Matrix::from_fn(90, 90, |i, j| (i as f64 - j as f64).sin()));
    matrices.push(Matrix::from_fn(150, 150, |i, j| (-(i as f64 - j as f64).powi(2) / 20.0).exp()));
    for (index, matrix) in matrices.into_iter().enumerate() {
        let game = FiniteGame::zero_sum(matrix).unwrap();
        let solution = FiniteSolver::new().nash(&game).unwrap();
        assert!(
            solution.gap <= 1e-10 && largest_gain(&game, &solution.profile) <= 1e-10,
            "{index}: {}",
            solution.gap
        );
    }
}

#[test]
fn cases_that_peers_get_wrong() {
    let game =
        FiniteGame::zero_sum([[113.0, 65.0, 112.0], [141.0, 93.0, -56.0], [120.0, 73.0, -76.0]])
            .unwrap();
    let scaled = |unit: f64| {
        let (first, second) =
            ([[3.0, 3.0], [2.0, 5.0], [0.0, 6.0]], [[3.0, 2.0], [2.0, 6.0], [3.0, 1.0]]);
        let [first, second] =
            [first, second].map(|rows| rows.map(|row| row.map(|payoff| unit * payoff)));
        FiniteGame::bimatrix(first, second).unwrap()
    };
    for method in METHODS {
        assert_near(
            &solved(&game, method),
            &[149.0 / 196.0, 47.0 / 196.0, 0.0, 0.0, 6.0 / 7.0, 1.0 / 7.0],
            1e-12,
        );
        for unit in [1e-300, 1e-16, 1e12, 1e300] {
            assert_near(&solved(&scaled(unit), method), &solved(&scaled(1.0), method), 1e-12);
        }
        // The second is not dominated: it pays well against an action that is then never played.
        for forbidden in [[-1e12, -1e12], [-1e12, 1.5]] {
            let pennies = [[1.0, -1.0], [-1.0, 1.0], forbidden];
            let other = [[-1.0, 1.0], [1.0, -1.0], [1.0, 0.0]];
            for game in [FiniteGame::zero_sum(pennies), FiniteGame::bimatrix(pennies, other)] {
                assert_near(&solved(&game.unwrap(), method), &[0.5, 0.5, 0.0, 0.5, 0.5], 1e-12);
            }
        }
        for trivial in [FiniteGame::zero_sum([[0.0; 3]; 2]), FiniteGame::zero_sum([[7.0]])] {
            assert_eq!(
                FiniteSolver::new().method(method).nash(&trivial.unwrap()).unwrap().gap,
                0.0
            );
        }
    }
}

#[test]
fn lists_agree_with_the_rest_points_that_are_equilibria() {
    for seed in 0..60 {
        let game = random_game(&[2 + seed as usize % 5, 5], None, seed);
        let all = FiniteSolver::new().all(&game).unwrap();
        let points = rest_points(&game).unwrap().points;
        let expected = Vec::from_iter(
            points.iter().filter(|point| point.standing == Standing::NashEquilibrium),
        );
        assert_eq!(
            (all.listing, all.profiles.len(), expected.len() % 2),
            (Listing::All, expected.len(), 1)
        );
        for point in expected {
            assert!(
                all.profiles
                    .iter()
                    .any(|each| sup_distance(each.flat(), point.profile.flat()) < 1e-9)
            );
        }
    }
}

#[test]
fn lists_say_what_they_leave_out() {
    let solver = FiniteSolver::new();
    let identity = Matrix::from_fn(6, 6, |i, j| f64::from(i == j));
    let all =
        solver.all(&FiniteGame::bimatrix(identity.clone(), identity.clone()).unwrap()).unwrap();
    assert_eq!((all.listing, all.profiles.len()), (Listing::All, 63));
    assert_eq!(
        solver.all_symmetric(&SymmetricGame::new(identity).unwrap()).unwrap().profiles.len(),
        63
    );

    // The first row against any mixture with at least a third on the first column.
    let tied = FiniteGame::bimatrix(
        [[3.0, 3.0], [2.0, 5.0], [0.0, 6.0]],
        [[3.0, 3.0], [2.0, 6.0], [3.0, 1.0]],
    );
    let all = solver.all(&tied.unwrap()).unwrap();
    assert_eq!((all.listing, all.profiles.len()), (Listing::Extreme, 3));
    assert_near(all.profiles[1].flat(), &[1.0, 0.0, 0.0, 2.0 / 3.0, 1.0 / 3.0], 1e-14);

    let hawks = hawk_dove(2.0, 4.0).unwrap();
    assert_eq!(solver.all_symmetric(&hawks).unwrap().profiles.len(), 1);
    assert_eq!(solver.all(&hawks.two_players().unwrap()).unwrap().profiles.len(), 3);
    let zeros = solver.all_symmetric(&SymmetricGame::new([[0.0; 3]; 3]).unwrap()).unwrap();
    assert_eq!((zeros.listing, zeros.profiles.len()), (Listing::Extreme, 3));

    for actions in [&[3, 3, 3][..], &[70, 70]] {
        let game = random_game(actions, None, 4);
        let some = solver.all(&game).unwrap();
        assert!(
            some.listing == Listing::Partial
                && some.profiles.iter().all(|each| largest_gain(&game, each) < 1e-10)
        );
    }
}

#[test]
fn every_point_of_the_path_is_a_logit_equilibrium() {
    let mut game = random_game(&[3, 4, 2], None, 3);
    let path = Vec::from_iter(
        LogitPath::new(game.clone()).unwrap().take_while(|point| point.precision < 1e4),
    );
    assert!(path[0].precision == 0.0 && path[path.len() - 1].precision > 3e3);
    for point in path {
        let mut payoffs = point.profile.clone();
        game.evaluate(point.profile.flat(), payoffs.flat_mut());
        for (strategy, payoffs) in point.profile.strategies().zip(payoffs.strategies()) {
            let top = payoffs.iter().fold(f64::MIN, |a, &b| a.max(b));
            let weights = Vec::from_iter(
                payoffs.iter().map(|payoff| (point.precision * (payoff - top)).exp()),
            );
            let total: f64 = weights.iter().sum();
            assert_near(
                strategy,
                &Vec::from_iter(weights.iter().map(|weight| weight / total)),
                1e-6,
            );
        }
    }
    assert_near(&solved(&matching_pennies().unwrap(), Method::Logit), &[0.5; 4], 0.0);
    let cycle = FiniteSolver::new().symmetric(&rock_paper_scissors(1.0, 1.0).unwrap()).unwrap();
    assert_near(cycle.profile.flat(), &[1.0 / 3.0; 3], 1e-15);
}

#[test]
fn a_limit_ends_each_method_with_a_true_gap() {
    let solver = FiniteSolver::new().limit(Duration::ZERO);
    let zero_sum = FiniteGame::zero_sum(matrix_of(&random_game(&[80, 80], None, 1))).unwrap();
    let general = random_game(&[9, 9], None, 2);
    for (game, method) in
        [(&zero_sum, Method::Fastest), (&general, Method::LemkeHowson), (&general, Method::Logit)]
    {
        let solution = solver.clone().method(method).nash(game).unwrap();
        assert!(
            solution.status == Status::Limit
                && solution.gap >= largest_gain(game, &solution.profile)
        );
    }
}

#[test]
fn a_limit_is_no_error_beyond_the_size_for_logit_paths() {
    // The column player has two actions, and each row is best against one mixture of them.
    let payoff = |player, at: &[usize]| {
        let (share, is_right) = (at[0] as f64 / 3099.0, at[1] as f64);
        [-(share - is_right).powi(2), (0.4 - share) * is_right][player]
    };
    let game = FiniteGame::from_fn(&[3100, 2], payoff).unwrap();
    assert_eq!(
        FiniteSolver::new().limit(Duration::ZERO).nash(&game).unwrap().status,
        Status::Limit
    );
    assert!(FiniteSolver::new().gap(f64::NAN).nash(&game).is_err());
}
