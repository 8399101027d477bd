use faer::{Mat, c64};
use gamedyn_analysis::{Convergence, Monotone, weighted_divergence};
use gamedyn_core::{ConvexGame, Domain, Game, Learner, Potential, Profile, sup_distance};
use gamedyn_dynamics::learners::MirrorDescent;
use gamedyn_dynamics::{MatrixReplicator, RepeatedGame, ScoreFlow, Simulation};
use gamedyn_games::wireless::{MimoGame, PowerGame, Rayleigh, Wireless};
use gamedyn_games::{Changing, Process};
use gamedyn_geometry::hermitian::{self, Eigen};
use gamedyn_geometry::{AnyRegularizer, Set, Spectrahedron};
use gamedyn_integrators::Method;
use gamedyn_solvers::wireless::WirelessSolver;

use crate::{assert_close, uneven};

fn exponential<G: ConvexGame<Set = Set> + Clone>(game: &G) -> ScoreFlow<G, AnyRegularizer> {
    ScoreFlow::new(game.clone(), game.sets().iter().map(Set::usual_regularizer)).unwrap()
}

fn diagonal(entries: &[f64]) -> Mat<c64> {
    Mat::from_fn(entries.len(), entries.len(), |row, column| {
        c64::from(f64::from(row == column) * entries[row])
    })
}

#[test]
fn the_matrix_replicator_stays_hermitian_where_the_slides_form_does_not() {
    let swap = hermitian::coordinates(
        Mat::from_fn(2, 2, |row, column| c64::from(f64::from(row != column))).as_ref(),
    );
    let game = Process::new(Spectrahedron::new(2, 1.0).unwrap(), |_, payoffs: &mut [f64]| {
        payoffs.copy_from_slice(&swap)
    });
    let end = Simulation::until(20.0)
        .run(&mut MatrixReplicator::new(game).unwrap(), &[0.9, 0.0, 0.0, 0.1].into())
        .unwrap();
    assert!(
        (hermitian::matrix(&end.profile[0]) - Mat::full(2, 2, c64::from(0.5))).norm_max() < 1e-8
    );
}

#[test]
fn any_integrator_keeps_the_budgets_and_a_good_one_climbs_to_the_capacity() {
    let (mut game, start) = (uneven(), exponential(&uneven()).center());
    let mut flow = MatrixReplicator::new(game.clone()).unwrap();
    for method in
        [Method::Euler { step: 30.0 }, Method::RungeKutta4 { step: 3.0 }, Method::default()]
    {
        let mut capacity = Monotone::default();
        let end = Simulation::until(3000.0).method(method).samples(101).observe(
            &mut flow,
            &start,
            |sample| {
                for (set, covariance) in game.sets().iter().zip(sample.profile.strategies()) {
                    let values = Eigen::new(covariance).values;
                    assert!(
                        values[0] >= -1e-14
                            && (values.iter().sum::<f64>() - set.radius()).abs() < 1e-13
                    );
                }
                capacity.observe(sample.time, game.potential(sample.profile.flat()));
            },
        );
        assert!(
            method != Method::default()
                || (capacity.never_fell(1e-12) && game.gap(&end.unwrap().profile).unwrap() < 1e-7)
        );
    }
}

#[test]
fn diagonal_channels_are_the_power_game() {
    let (gains, budgets) = ([[1.0, 0.2, 0.5], [0.3, 0.9, 0.6]], [1.0, 2.0]);
    let power = PowerGame::new(gains, &budgets, &[1.0; 3]).unwrap();
    let mimo = MimoGame::new(&gains.map(|own| diagonal(&own.map(f64::sqrt))), &budgets).unwrap();
    let lift = |powers: &Profile| {
        mimo.profile(&Vec::from_iter(powers.strategies().map(diagonal))).unwrap()
    };
    let (simulation, start) = (Simulation::until(10.0), "0.5,0.3,0.2/0.2,0.8,1".parse().unwrap());
    let expected = lift(
        &simulation
            .run(&mut ScoreFlow::replicator(power.clone()).unwrap(), &start)
            .unwrap()
            .profile,
    );
    let replicator =
        simulation.run(&mut MatrixReplicator::new(mimo.clone()).unwrap(), &lift(&start));
    for end in [replicator, simulation.run(&mut exponential(&mimo), &lift(&start))] {
        assert!(sup_distance(end.unwrap().profile.flat(), expected.flat()) < 1e-8);
    }
    let solver = WirelessSolver::new();
    let (powers, covariances) =
        (solver.equilibrium(&power).unwrap().profile, solver.equilibrium(&mimo).unwrap().profile);
    assert!(sup_distance(lift(&powers).flat(), covariances.flat()) < 1e-8);
}

#[test]
fn the_divergence_falls_exponentially_on_channels() {
    for draw in 0..5 {
        let game = Rayleigh { users: 3, budget: 2.0, ..Rayleigh::default() }.power(draw).unwrap();
        let (mut flow, limit) =
            (exponential(&game), WirelessSolver::new().equilibrium(&game).unwrap().profile);
        let start = flow.center();
        let run = Simulation::until(1500.0).samples(301).record(&mut flow, &start).unwrap();
        let divergence = |(time, profile): &(f64, Profile)| {
            (*time, weighted_divergence(flow.regularizers(), &[1.0], &limit, profile).unwrap())
        };
        let law = Convergence::fit(&Vec::from_iter(run.samples().iter().map(divergence)));
        assert!(matches!(law, Some(Convergence::Exponential { .. })), "{draw}: {law:?}");
    }
}

#[test]
fn matrix_exponential_learning_has_a_gap_like_one_over_t_squared() {
    let mut game = Rayleigh { budget: 1.0, ..Rayleigh::default() }.mimo(0).unwrap();
    let (mut flow, start) = (exponential(&game), exponential(&game).center());
    let gaps = [8000.0, 128_000.0].map(|time| {
        game.gap(&Simulation::until(time).tolerance(1e-12).run(&mut flow, &start).unwrap().profile)
            .unwrap()
    });
    assert_close((gaps[0] / gaps[1]).log(16.0), 2.0, 0.2);
}

#[test]
fn learners_cope_with_noise_and_with_fading() {
    let learners = |game: &MimoGame| {
        Vec::from_iter(game.sets().iter().map(|set| MirrorDescent::new(set.usual_regularizer())))
    };
    let mut game = uneven();
    let noisy = Changing::new([game.clone()]).unwrap().with_noise(1.0, 1).unwrap();
    let mut play = RepeatedGame::new(noisy, learners(&game)).unwrap();
    (0..20_000).for_each(|_| _ = play.play().unwrap());
    let last: Vec<f64> =
        play.learners().iter().flat_map(|learner| learner.action().to_vec()).collect();
    let best = WirelessSolver::new().equilibrium(&game).unwrap().profile;
    assert_close(game.potential(&last), game.potential(best.flat()), 2e-3);

    // In slow fading, learners with a constant rate win most of what knowing the channel would.
    let fading = Changing::new(Rayleigh::default().fading_mimo(0.9999).unwrap()).unwrap();
    let even = exponential(fading.current()).center();
    let schedule = gamedyn_dynamics::learners::Schedule::Power { initial: 20.0, decay: 0.0 };
    let trackers = fading.sets().iter().map(|set| {
        let learner = MirrorDescent::new(gamedyn_geometry::Euclidean(set.clone()))
            .with_schedule(schedule)
            .unwrap();
        learner.with_update(gamedyn_dynamics::learners::Update::Greedy)
    });
    let (mut play, mut totals) = (RepeatedGame::new(fading.clone(), trackers).unwrap(), [0.0; 3]);
    for _ in 0..2000 {
        let played = play.play().unwrap().profile.clone();
        let mut now = play.game().current().clone();
        let best = WirelessSolver::new().equilibrium(&now).unwrap().profile;
        totals
            .iter_mut()
            .zip([&even, &played, &best])
            .for_each(|(total, profile)| *total += now.potential(profile.flat()));
    }
    assert!(
        totals[1] - totals[0] > 0.9 * (totals[2] - totals[0])
            && play.game().layout().players() == 4,
        "{totals:?}"
    );
}
