use std::time::Duration;

use faer::{Mat, Scale, c64};
use gamedyn_core::{Domain, Status};
use gamedyn_games::Matrix;
use gamedyn_games::wireless::{MimoGame, PowerGame, Rayleigh};
use gamedyn_solvers::wireless::{Method, Solvable, WirelessSolver};
use serde_json::{Value, from_value};

use crate::{assert_close, gaussian};

/// Checks the solver's gap against the game's own, and gives the sum capacity.
#[track_caller]
fn capacity(mut game: impl Solvable, method: Method, case: &str) -> f64 {
    let solution = WirelessSolver::new().method(method).equilibrium(&game).unwrap();
    assert!(
        game.sets()
            .iter()
            .zip(solution.profile.strategies())
            .all(|(set, own)| set.contains(own, 1e-13)),
        "{case}"
    );
    let gap = game.gap(&solution.profile).unwrap();
    assert!(
        solution.status == Status::Converged && gap <= 1.2e-10,
        "{case}, {method:?}: {:e} and {gap:e} in {} steps",
        solution.gap,
        solution.iterations
    );
    game.rates(&solution.profile).unwrap().sum_capacity
}

#[test]
fn reference_values_from_fifty_digits() {
    let cases: Value = serde_json::from_str(include_str!("reference.json")).unwrap();
    let cases =
        Vec::from_iter(["mimo", "power"].iter().flat_map(|kind| cases[kind].as_array().unwrap()));
    assert_eq!(cases.len(), 10);
    for (case, method) in
        cases.into_iter().flat_map(|case| [(case, Method::Fastest), (case, Method::Sequential)])
    {
        let (list, name) = (
            |key: &str| from_value::<Vec<f64>>(case[key].clone()).unwrap(),
            case["name"].as_str().unwrap(),
        );
        let found = match from_value::<Vec<Vec<Vec<[f64; 2]>>>>(case["channels"].clone()) {
            Ok(channels) => {
                let matrix = |rows: &Vec<Vec<[f64; 2]>>| {
                    Mat::from_fn(rows.len(), rows[0].len(), |i, j| {
                        c64::new(rows[i][j][0], rows[i][j][1])
                    })
                };
                capacity(
                    MimoGame::new(&Vec::from_iter(channels.iter().map(matrix)), &list("budgets"))
                        .unwrap(),
                    method,
                    name,
                )
            }
            Err(_) => {
                let gains =
                    Matrix::from_rows(&from_value::<Vec<Vec<f64>>>(case["gains"].clone()).unwrap())
                        .unwrap();
                capacity(
                    PowerGame::new(gains, &list("budgets"), &list("noise")).unwrap(),
                    method,
                    name,
                )
            }
        };
        assert_close(found, case["sum_rate"].as_f64().unwrap(), 1e-9);
    }
}

/// Channels of each awkward kind, for these numbers of users and antennas.
fn awkward(
    [users, transmit, receive]: [usize; 3],
    seed: u64,
) -> Vec<(&'static str, Vec<Mat<c64>>)> {
    let fresh = |user: usize| gaussian(receive, transmit, seed + user as u64);
    let times = |factor: f64, matrix: Mat<c64>| Scale(c64::from(factor)) * matrix;
    let all = |channel: &dyn Fn(usize) -> Mat<c64>| Vec::from_iter((0..users).map(channel));
    vec![
        ("plain", all(&fresh)),
        ("rank one", all(&|user| fresh(user).col(0) * fresh(user + 100).row(0))),
        ("zero", all(&|user| times((user % 2) as f64, fresh(user)))),
        ("equal", all(&|_| fresh(0))),
        ("1e-3 from equal", all(&|user| fresh(0) + times(1e-3, fresh(user + 1)))),
        ("1e-7 from equal", all(&|user| fresh(0) + times(1e-7, fresh(user + 1)))),
        ("100 dB apart", all(&|user| times(if user % 2 == 0 { 1.0 } else { 1e-5 }, fresh(user)))),
        ("mixed antennas", all(&|user| fresh(user).subcols(0, 1 + user % transmit).to_owned())),
    ]
}

#[test]
fn awkward_channels_from_minus_to_plus_80_decibels() {
    for (seed, sizes) in [[1, 3, 2], [2, 2, 8], [3, 6, 2], [6, 2, 4], [12, 3, 5], [2, 10, 10]]
        .into_iter()
        .enumerate()
    {
        for (kind, channels) in awkward(sizes, 1000 * seed as u64) {
            for decibels in [-80, -30, 0, 20, 50, 80] {
                let (case, budgets) = (
                    format!("{sizes:?}, {kind}, {decibels} dB"),
                    vec![10f64.powi(decibels / 10); sizes[0]],
                );
                capacity(MimoGame::new(&channels, &budgets).unwrap(), Method::Fastest, &case);
                let gains = Matrix::from_fn(sizes[0], sizes[2], |user, channel| {
                    channels[user][(channel, 0)].norm_sqr()
                });
                capacity(
                    PowerGame::new(gains, &budgets, &vec![1.0; sizes[2]]).unwrap(),
                    Method::Fastest,
                    &case,
                );
            }
        }
    }
}

#[test]
fn the_forest_agrees_with_water_filling_also_with_ties() {
    for seed in 0..200 {
        let (users, receive) = (1 + seed as usize % 9, 1 + seed as usize % 13);
        let amplitudes = gaussian(users, receive, seed);
        let gain = |user, channel| {
            Some(amplitudes[(user, channel)].norm_sqr())
                .map_or(0.0, |g: f64| if seed % 2 == 0 { g } else { g.round() })
        };
        let game = PowerGame::new(
            Matrix::from_fn(users, receive, gain),
            &vec![3.0; users],
            &vec![1.0; receive],
        )
        .unwrap();
        let [exact, filled] = [Method::Fastest, Method::Sequential]
            .map(|method| capacity(game.clone(), method, &seed.to_string()));
        assert_close(exact, filled, 1e-10);
    }
}

#[test]
fn simultaneous_water_filling_oscillates_and_says_so() {
    let game = PowerGame::new([[1.0, 0.8]; 3], &[1.0; 3], &[0.1; 2]).unwrap();
    let solution = WirelessSolver::new().method(Method::Simultaneous).equilibrium(&game).unwrap();
    assert!(solution.status == Status::Stalled && solution.gap > 1.0);
    let apart = Rayleigh { users: 2, receive: 12, ..Rayleigh::default() }.mimo(0).unwrap();
    assert_close(
        capacity(apart.clone(), Method::Simultaneous, "apart"),
        capacity(apart, Method::Fastest, "apart"),
        1e-10,
    );
}

#[test]
fn a_gap_below_rounding_stalls_and_a_limit_stops() {
    let game = Rayleigh { users: 9, ..Rayleigh::default() }.mimo(0).unwrap();
    for method in [Method::Fastest, Method::Sequential] {
        let solve = |solver: WirelessSolver| solver.method(method).equilibrium(&game).unwrap();
        let solution = solve(WirelessSolver::new().gap(1e-20));
        assert!(solution.status == Status::Stalled && solution.gap < 1e-12);
        assert_eq!(solve(WirelessSolver::new().limit(Duration::ZERO)).status, Status::Limit);
    }
}

/// One antenna at each end has the capacity e·E₁(1) at 0 dB.
#[test]
fn the_ergodic_capacity_of_one_link() {
    let link = Rayleigh { users: 1, transmit: 1, receive: 1, budget: 1.0, seed: 1 };
    let ergodic = WirelessSolver::new().ergodic(20_000, |draw| link.mimo(draw)).unwrap();
    let error = ergodic.standard_error.unwrap();
    assert!(
        (ergodic.sum_capacity - 0.596_347_362_323_194).abs() < 3.0 * error
            && (0.0028..0.0031).contains(&error),
        "{} ± {error}",
        ergodic.sum_capacity
    );
    assert_close(
        WirelessSolver::new().ergodic(20_000, |draw| link.power(draw)).unwrap().sum_capacity,
        ergodic.sum_capacity,
        1e-13,
    );
}
