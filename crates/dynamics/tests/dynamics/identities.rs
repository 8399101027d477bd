//! One flow, seen in several ways.

use std::sync::Arc;

use gamedyn_core::{Domain, DynRegularizer, VectorField};
use gamedyn_dynamics::rules::Gradient;
use gamedyn_dynamics::{DirectFlow, Rate, ScoreFlow, Simulation};
use gamedyn_games::classics::rock_paper_scissors;
use gamedyn_games::{ClosureGame, Process};
use gamedyn_geometry::{Bounds, Budget, Burg, Entropy, Euclidean, Hessian, Set, Simplex, Tsallis};
use gamedyn_integrators::{Integrator, Method};

use crate::{assert_near, end, profile};

/// The replicator equation as it is printed, in shares, for good rock-paper-scissors.
struct Printed;

impl VectorField for Printed {
    fn dim(&self) -> usize {
        3
    }

    fn velocity(&mut self, _time: f64, x: &[f64], velocity: &mut [f64]) {
        let fitness = [2.0 * x[2] - x[1], 2.0 * x[0] - x[2], 2.0 * x[1] - x[0]];
        let mean: f64 = (0..3).map(|i| x[i] * fitness[i]).sum();
        (0..3).for_each(|i| velocity[i] = x[i] * (fitness[i] - mean));
    }
}

#[test]
fn the_replicator_is_exponential_learning_and_the_shahshahani_gradient() {
    let mut printed = Printed;
    let mut integrator =
        Integrator::new(&mut printed, Method::RungeKutta4 { step: 1e-3 }, 0.0, &[0.5, 0.3, 0.2])
            .unwrap();
    integrator.advance_to(8.0).unwrap();
    let game = rock_paper_scissors(2.0, 1.0).unwrap();
    let shahshahani = Gradient(Hessian(Entropy::new(Simplex::new(3, 1.0).unwrap()).unwrap()));
    let gradient =
        end(&mut DirectFlow::new(game.clone(), [shahshahani]).unwrap(), "0.5,0.3,0.2", 8.0);
    let learning = end(&mut ScoreFlow::replicator(game).unwrap(), "0.5,0.3,0.2", 8.0);
    assert_near(&gradient[0], integrator.state(), 1e-8);
    assert_near(&learning[0], integrator.state(), 1e-8);
}

#[test]
fn the_shahshahani_gradient_keeps_tiny_shares_too() {
    let shahshahani = Gradient(Hessian(Entropy::new(Simplex::new(3, 1.0).unwrap()).unwrap()));
    let mut flow = DirectFlow::new(rock_paper_scissors(1.0, 2.0).unwrap(), [shahshahani]).unwrap();
    let mut scores = ScoreFlow::replicator(flow.game().clone()).unwrap();
    let [direct, exact] =
        [end(&mut flow, "0.5,0.3,0.2", 500.0), end(&mut scores, "0.5,0.3,0.2", 500.0)];
    assert!(exact[0].iter().any(|&share| share < 1e-80));
    assert!(direct[0].iter().zip(&exact[0]).all(|(a, b)| (a / b - 1.0).abs() < 1e-5));
}

#[test]
fn against_a_process_the_replicator_is_the_logit_of_the_integral() {
    let process = Process::new(Simplex::new(3, 1.0).unwrap(), |time: f64, payoffs: &mut [f64]| {
        payoffs.copy_from_slice(&[time.cos(), f64::from(time < 2.0), 0.0]);
    });
    for decay in [0.0, 0.5] {
        let rate = Rate::Power { initial: 3.0, decay };
        let mut flow =
            ScoreFlow::replicator(process.clone()).unwrap().with_rates([rate.clone()]).unwrap();
        let weights = [5f64.sin(), 2.0, 0.0].map(|integral| (rate.at(5.0) * integral).exp());
        let logit = weights.map(|weight| weight / weights.iter().sum::<f64>());
        let start = flow.center();
        for simulation in [Simulation::until(5.0), Simulation::until(5.0).break_points([2.0])] {
            assert_near(&simulation.run(&mut flow, &start).unwrap().profile[0], &logit, 1e-8);
        }
    }
}

#[test]
fn for_a_steep_regulariser_the_score_flow_is_the_hessian_flow() {
    let sets: [Set; 3] = [
        Simplex::new(3, 2.0).unwrap().into(),
        Budget::new(2, 1.5).unwrap().into(),
        Bounds::new([[-1.0, 2.0]]).unwrap().into(),
    ];
    let game = ClosureGame::continuous(sets.clone(), |x, payoffs| {
        (0..6).for_each(|i| payoffs[i] = (x[(i + 1) % 6] * 2.0).sin() - x[i])
    });
    let kinds: [fn(Set) -> DynRegularizer; 3] = [
        |set| Arc::new(Entropy::new(set).unwrap()),
        |set| Arc::new(Tsallis::new(set).unwrap()),
        |set| Arc::new(Burg::new(set).unwrap()),
    ];
    for turn in 0..3 {
        let regularizers =
            Vec::from_iter((0..3).map(|player| kinds[(player + turn) % 3](sets[player].clone())));
        let rules = regularizers.iter().cloned().map(Hessian).map(Gradient);
        let mut hessian =
            DirectFlow::new(game.clone(), rules).unwrap().with_rates([1.0, 2.0, 0.5]).unwrap();
        let mut scores = ScoreFlow::new(game.clone(), regularizers)
            .unwrap()
            .with_rates([1.0, 2.0, 0.5])
            .unwrap();
        let start = "1,0.6,0.4/0.2,0.7/1.5";
        assert_near(
            end(&mut hessian, start, 4.0).flat(),
            end(&mut scores, start, 4.0).flat(),
            1e-8,
        );
    }
}

#[test]
fn projection_forgets_the_payoffs_that_euclidean_scores_remember() {
    let interval = Bounds::new([[0.0, 1.0]]).unwrap();
    assert!(interval.is_polyhedron());
    let process = Process::new(interval.clone(), |time: f64, payoffs: &mut [f64]| {
        payoffs[0] = if time < 3.0 { 1.0 } else { -1.0 }
    });
    for simulation in [Simulation::until(4.0), Simulation::until(4.0).break_points([3.0])] {
        let scores = simulation.run(
            &mut ScoreFlow::new(process.clone(), [Euclidean(interval.clone())]).unwrap(),
            &profile("0"),
        );
        let projection =
            simulation.run(&mut DirectFlow::projection(process.clone()).unwrap(), &profile("0"));
        assert_eq!(scores.unwrap().profile[0], [1.0]);
        assert_near(&projection.unwrap().profile[0], &[0.0], 1e-7);
    }
}
