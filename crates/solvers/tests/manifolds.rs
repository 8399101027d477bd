//! The generalised replicator and its solver, against worked cases and closed forms.

use gamedyn_analysis::{Monotone, Stability, Standing};
use gamedyn_core::{Flow, Profile, Status, VectorField, dot, sup_distance};
use gamedyn_dynamics::{GeneralizedReplicator, Simulation};
use gamedyn_games::NonlinearGame;
use gamedyn_games::classics::{cournot, rock_paper_scissors};
use gamedyn_geometry::Manifold;
use gamedyn_geometry::manifold::Kind;
use gamedyn_solvers::nonlinear::{LocalPoint, NonlinearSolver, examine};

fn flow(game: &NonlinearGame) -> GeneralizedReplicator<NonlinearGame> {
    GeneralizedReplicator::new(game.clone(), game.manifold()).unwrap()
}

fn velocity(game: &NonlinearGame, point: &[f64]) -> Vec<f64> {
    let mut flow = flow(game);
    let [mut state, mut velocity] = [(); 2].map(|()| vec![0.0; flow.dim()]);
    flow.state(point, &mut state);
    flow.velocity(0.0, &state, &mut velocity);
    velocity[..point.len()].to_vec()
}

#[track_caller]
fn solved(game: &NonlinearGame, start: &str) -> LocalPoint {
    let solution =
        NonlinearSolver::new().start_at(start.parse().unwrap()).equilibrium(game).unwrap();
    assert!(solution.status == Status::Converged && solution.point.gap <= 1e-10, "{solution:?}");
    solution.point
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert!(
        found.len() == expected.len() && sup_distance(found, expected) <= tolerance,
        "{found:?} against {expected:?}"
    );
}

fn disc() -> Manifold {
    Manifold::new(2).inequalities(|x| vec![1.0 - x[0] * x[0] - x[1] * x[1]])
}

fn simplex(dim: usize) -> Manifold {
    Manifold::new(dim)
        .inequalities(|x| x.to_vec())
        .equalities(|x| vec![x.iter().fold((-1.0).into(), |sum, x| *x + sum)])
}

/// Each game with its start, and its first velocity, solution and multipliers.
fn worked_cases() -> Vec<(NonlinearGame, &'static str, [Vec<f64>; 3])> {
    let root = 3f64.sqrt();
    let cap = Manifold::new(3)
        .equalities(|x| vec![x[0] * x[0] + x[1] * x[1] + x[2] * x[2] - 1.0])
        .inequalities(|x| vec![x[2] - 0.5]);
    let hs35 = NonlinearGame::minimization(
        Manifold::new(3).inequalities(|x| vec![3.0 - x[0] - x[1] - 2.0 * x[2], x[0], x[1], x[2]]),
        |x| {
            let [a, b, c] = [x[0], x[1], x[2]];
            9.0 - 8.0 * a - 6.0 * b - 4.0 * c
                + 2.0 * a * a
                + 2.0 * b * b
                + c * c
                + 2.0 * a * b
                + 2.0 * a * c
        },
    );
    let ellipsoids = Manifold::new(4).inequalities(|x| {
        let [a, b, c, d] = [x[0], x[1], x[2], x[3]];
        vec![
            8.0 - a * a - b * b - c * c - d * d - a + b - c + d,
            10.0 - a * a - 2.0 * b * b - c * c - 2.0 * d * d + a + d,
            5.0 - 2.0 * a * a - b * b - c * c - 2.0 * a + b + d,
        ]
    });
    let hs43 = NonlinearGame::minimization(ellipsoids, |x| {
        x[0] * (x[0] - 5.0) + x[1] * (x[1] - 5.0) + x[2] * (2.0 * x[2] - 21.0) + x[3] * (x[3] + 7.0)
    });
    let sphere = Manifold::new(4)
        .equalities(|x| vec![x[0] * x[0] + x[1] * x[1] + x[2] * x[2] + x[3] * x[3] - 40.0]);
    let sphere =
        sphere.inequalities(|x| vec![x[0] * x[1] * x[2] * x[3] - 25.0]).bounds([[1.0, 5.0]; 4]);
    let hs71 = NonlinearGame::minimization(sphere, |x| x[0] * x[3] * (x[0] + x[1] + x[2]) + x[2]);
    let triangle = Manifold::new(2).inequalities(|x| {
        vec![x[0] / root - x[1], x[0] + root * x[1], 6.0 - x[0] - root * x[1], x[0], x[1]]
    });
    let hs24 = NonlinearGame::minimization(triangle, |x| {
        ((x[0] - 3.0).pow(2.0) - 9.0) * x[1].pow(3.0) / (27.0 * root)
    });
    let cases = [
        (
            NonlinearGame::minimization(disc(), |x| x[1]),
            "0.6,0",
            [vec![0.0, -1.0], vec![0.0, -1.0], vec![0.5]],
        ),
        (
            NonlinearGame::minimization(cap, |x| x[0] + x[2]),
            "0,0.6,0.8",
            [
                vec![-1.0, 0.2608695652, -0.1956521739],
                vec![-root / 2.0, 0.0, 0.5],
                vec![-1.0 / root, 1.0 + 1.0 / root],
            ],
        ),
        (
            hs35,
            "0.5,0.5,0.5",
            [
                vec![1.3125, 0.8125, -0.375],
                vec![4.0 / 3.0, 7.0 / 9.0, 4.0 / 9.0],
                vec![2.0 / 9.0, 0.0, 0.0, 0.0],
            ],
        ),
        (
            hs43,
            "0,0,0,0",
            [
                vec![2.3652173913, 7.5304347826, 18.7652173913, -4.2782608696],
                vec![0.0, 1.0, 2.0, -1.0],
                vec![1.0, 0.0, 2.0],
            ],
        ),
        (
            hs71,
            "2,4,4,2",
            [
                vec![-2.1329087921, 0.6914543961, -0.0585456039, 0.8670912079],
                vec![1.0, 4.742999637, 3.821149984, 1.379408293],
                [&[-0.161468567, 0.552293660, 1.087871229][..], &[0.0; 7]].concat(),
            ],
        ),
        (
            hs24,
            "1,0.5",
            [
                vec![0.0099774705, 0.0081811059],
                vec![3.0, root],
                vec![root / 2.0, 0.0, 0.5, 0.0, 0.0],
            ],
        ),
    ];
    cases.into_iter().map(|(game, start, expected)| (game.unwrap(), start, expected)).collect()
}

#[test]
fn the_six_worked_cases() {
    for (game, start, [first, solution, multipliers]) in worked_cases() {
        let (point, start): (_, Profile) = (solved(&game, start), start.parse().unwrap());
        assert_near(&velocity(&game, start.flat()), &first, 1e-10);
        assert_near(point.profile.flat(), &solution, 1e-9);
        assert_near(&point.multipliers[0], &multipliers, 1e-9);
        assert_eq!(
            (point.standing, point.stability),
            (Standing::StrictLocalEquilibrium, Some(Stability::Stable))
        );
        let end = Simulation::until(200.0)
            .tolerance(1e-11)
            .run(&mut flow(&game), &start)
            .unwrap()
            .profile;
        assert_near(end.flat(), &solution, 1e-8);
        assert_near(&examine(&game, &end, 1e-7).unwrap().multipliers[0], &multipliers, 1e-7);
    }
}

#[test]
fn from_random_starts_it_is_tangent_stays_inside_and_never_gets_worse() {
    for (game, start, _) in worked_cases() {
        let (manifold, center) = (game.manifold(), start.parse().unwrap());
        for index in 0..12 {
            let start = game.interior(Some(&game.scatter(&center, 1, index)), 0).unwrap();
            let motion = velocity(&game, start.flat());
            let step = 1e-5 / (1.0 + dot(&motion, &motion).sqrt());
            let [behind, ahead] = [-step, step].map(|step| {
                manifold.values(&Vec::from_iter(
                    start.flat().iter().zip(&motion).map(|(x, v)| x + step * v),
                ))
            });
            assert!(
                manifold.kinds().iter().enumerate().all(|(row, kind)| *kind != Kind::Equality
                    || (ahead[row] - behind[row]).abs() < 1e-12)
            );

            let (mut payoff, mut utility) = (Monotone::default(), [0.0]);
            let run = Simulation::until(10.0).tolerance(1e-11).samples(200).observe(
                &mut flow(&game),
                &start,
                |sample| {
                    let values = manifold.values(sample.profile.flat());
                    assert!(
                        values.iter().zip(manifold.kinds()).all(|(value, kind)| *value > -1e-7
                            && (*kind != Kind::Equality || *value < 1e-7))
                    );
                    game.utility_function().evaluate(sample.profile.flat(), &mut utility);
                    payoff.observe(sample.time, utility[0]);
                },
            );
            assert!(run.is_ok() && payoff.never_fell(1e-7), "{payoff:?}");
        }
    }
}

#[test]
fn on_a_simplex_it_is_the_replicator_also_far_below_rounding() {
    assert_near(
        &velocity(&NonlinearGame::minimization(simplex(3), |x| x[0]).unwrap(), &[0.5, 0.3, 0.2]),
        &[-0.25, 0.15, 0.1],
        1e-15,
    );
    let mut flow =
        GeneralizedReplicator::new(rock_paper_scissors(1.0, 2.0).unwrap(), &simplex(3)).unwrap();
    let end = Simulation::until(1000.0).run(&mut flow, &[0.5, 0.3, 0.2].into()).unwrap();
    assert_near(&flow.log_slacks(&end.state)[..3], &[0.0, -508.11789, -470.38248], 1e-5);
}

#[test]
fn games_with_closed_forms() {
    let firms = solved(&cournot(3, 10.0, 1.0).unwrap().on_manifolds().unwrap(), "0/10/1");
    assert_near(firms.profile.flat(), &[2.25; 3], 1e-13);
    assert_eq!(
        (firms.standing, firms.stability),
        (Standing::StrictLocalEquilibrium, Some(Stability::Stable))
    );

    // The flow cycles around the mixed equilibrium of a zero-sum game.
    let pennies = NonlinearGame::new(&[simplex(2), simplex(2)], |x| {
        let gain = 3.0 * x[0] * x[2] - x[0] * x[3] - 2.0 * x[1] * x[2] + 2.0 * x[1] * x[3];
        vec![gain, -gain]
    });
    let mixed = solved(&pennies.unwrap(), "0.9,0.1/0.2,0.8");
    assert_near(mixed.profile.flat(), &[0.5, 0.5, 0.375, 0.625], 1e-13);
    assert_eq!((mixed.standing, mixed.stability), (Standing::KktPoint, Some(Stability::Undecided)));

    // On discs, each is drawn to its own axis and to the other. Each then turns by 30° towards the other.
    let discs = NonlinearGame::new(&[disc(), disc()], |x| {
        let closeness = x[0] * x[2] + x[1] * x[3];
        vec![x[0] + closeness, x[3] + closeness]
    });
    let (near, far) = (0.75f64.sqrt(), 0.5);
    assert_near(solved(&discs.unwrap(), "0,0/-3,0").profile.flat(), &[near, far, far, near], 1e-13);

    // Tullock's contest, whose payoffs are undefined at 0: efforts are v₁²v₂ and v₁v₂² over (v₁ + v₂)².
    let efforts = [(); 2].map(|()| Manifold::new(1).inequalities(|x| x.to_vec()));
    let contest = NonlinearGame::new(&efforts, |x| {
        vec![x[0] / (x[0] + x[1]) - x[0], 3.0 * x[1] / (x[0] + x[1]) - x[1]]
    });
    assert_near(solved(&contest.unwrap(), "0/0").profile.flat(), &[3.0 / 16.0, 9.0 / 16.0], 1e-13);
}

#[test]
fn a_chase_round_a_circle_has_no_equilibrium() {
    let circle = Manifold::new(2).equalities(|x| vec![x[0] * x[0] + x[1] * x[1] - 1.0]);
    let chase = NonlinearGame::new(&[circle.clone(), circle], |x| {
        [1.0, -1.0].map(|sign| sign * (x[0] * x[2] + x[1] * x[3])).to_vec()
    });
    assert_eq!(
        NonlinearSolver::new().equilibrium(&chase.unwrap()).unwrap().status,
        Status::Stalled
    );
}

#[test]
fn supplied_gradients_give_the_same_answer() {
    let disc = Manifold::new(2).inequality_with_gradient(|x, gradient| {
        gradient.copy_from_slice(&[-2.0 * x[0], -2.0 * x[1]]);
        1.0 - dot(x, x)
    });
    let game = NonlinearGame::from_gradients(&[disc], |x, utility, gradient| {
        utility[0] = 3.0 * x[0] + 4.0 * x[1];
        gradient.copy_from_slice(&[3.0, 4.0]);
    });
    let point = solved(&game.unwrap(), "5,-5");
    assert_near(&[point.profile.flat(), &point.multipliers[0]].concat(), &[0.6, 0.8, 2.5], 1e-12);
}

#[test]
fn a_large_simplex() {
    let costs = Vec::from_iter((0..20_000).map(|index| (f64::from(index) * 0.618).fract()));
    let game = NonlinearGame::minimization(simplex(costs.len()), |x| {
        x.iter().zip(&costs).map(|(&x, &cost)| x * (x.ln() + cost)).sum()
    });
    let point = NonlinearSolver::new().equilibrium(&game.unwrap()).unwrap().point;
    let total: f64 = costs.iter().map(|cost| (-cost).exp()).sum();
    assert_near(
        point.profile.flat(),
        &Vec::from_iter(costs.iter().map(|cost| (-cost).exp() / total)),
        1e-14,
    );
}

#[test]
fn powells_badly_scaled_valley_is_followed_to_its_end() {
    let game = NonlinearGame::minimization(Manifold::new(2), |x| {
        (1e4 * x[0] * x[1] - 1.0).pow(2.0) + ((-x[0]).exp() + (-x[1]).exp() - 1.0001).pow(2.0)
    });
    let (game, solver) = (game.unwrap(), NonlinearSolver::new());
    for start in [[0.0, 1.0], [0.0, 10.0], [1e-3, 4.0]] {
        let end = solver.clone().start_at(start.into()).equilibrium(&game).unwrap();
        let x = &end.point.profile[0];
        let residuals = [1e4 * x[0] * x[1] - 1.0, (-x[0]).exp() + (-x[1]).exp() - 1.0001];
        assert!(residuals.iter().all(|residual| residual.abs() < 1e-12), "{end:?}");
    }
}

#[test]
fn the_floor_of_a_steep_valley_is_no_equilibrium() {
    let game = NonlinearGame::minimization(Manifold::new(2), |x| {
        1e10 * (x[1] - x[0] * x[0]).pow(2.0) + (1.0 - x[0]).pow(2.0)
    })
    .unwrap();
    let standing = |point: [f64; 2]| examine(&game, &point.into(), 1e-7).unwrap().standing;
    assert!(!standing([5e-5, 2.5e-9]).is_at_rest() && standing([1.0, 1.0]).is_equilibrium());
}
