//! The replicator near the boundary, where integrating shares goes silently wrong.

use gamedyn_dynamics::{DynamicsError, Generations, Rate, ScoreFlow, Simulation};
use gamedyn_games::classics::rock_paper_scissors;
use gamedyn_games::{ClosureGame, FiniteGame, SymmetricGame};
use gamedyn_geometry::{Budget, Simplex};
use gamedyn_integrators::Method;

use crate::{assert_near, end, profile};

#[test]
fn the_boundary_cycle_reaches_shares_of_e_to_the_minus_508() {
    let mut flow = ScoreFlow::replicator(rock_paper_scissors(1.0, 2.0).unwrap()).unwrap();
    let default = Simulation::until(1000.0);
    for simulation in [default.clone(), default.method(Method::DormandPrince5 { tolerance: 1e-11 })]
    {
        let end = simulation.run(&mut flow, &profile("0.5,0.3,0.2")).unwrap();
        assert_near(
            &flow.log_profile(end.time, &end.state).unwrap()[0],
            &[0.0, -508.11789, -470.38248],
            1e-5,
        );
    }
}

#[test]
fn a_constant_added_to_all_payoffs_changes_nothing() {
    for constant in [0.0, 100.0, -1e6, 1e12] {
        let game = SymmetricGame::new(
            [[-1.0, -4.0], [0.0, -3.0]].map(|row| row.map(|payoff| payoff + constant)),
        );
        let shares = end(&mut ScoreFlow::replicator(game.unwrap()).unwrap(), "0.9,0.1", 20.0);
        let odds = 9.0 * (-20f64).exp();
        assert!(
            (shares[0][0] / (odds / (1.0 + odds)) - 1.0).abs() < 1e-11
                && (shares[0][0] - 1.855e-8).abs() < 1e-11
        );
        assert!((shares[0][0] + shares[0][1] - 1.0).abs() <= f64::EPSILON);
    }
}

#[test]
fn two_populations_leave_a_corner() {
    let game = FiniteGame::bimatrix([[1.0, 2.0], [4.0, 4.0]], [[1.0, 5.0], [2.0, 4.0]]).unwrap();
    let shares =
        end(&mut ScoreFlow::replicator(game).unwrap(), "0.99999,0.00001/0.99999,0.00001", 10.0);
    assert_near(&[shares[0][0] * 1e5, shares[1][0] * 1e8], &[1.14013, 3.60548], 5e-6);
}

#[test]
fn a_symmetric_game_runs_alike_as_one_population_and_as_two() {
    let game = rock_paper_scissors(1.0, 2.0).unwrap();
    let two = end(
        &mut ScoreFlow::replicator(game.two_players().unwrap()).unwrap(),
        "0.5,0.3,0.2/0.5,0.3,0.2",
        200.0,
    );
    let one = end(&mut ScoreFlow::replicator(game).unwrap(), "0.5,0.3,0.2", 200.0);
    assert_eq!((&two[0], &two[1]), (&one[0], &one[0]));
}

#[test]
fn a_start_on_a_face_stays_there_and_need_not_reach_an_equilibrium() {
    let game = ClosureGame::population([Simplex::new(3, 1.0).unwrap()], |_, payoffs| {
        payoffs.copy_from_slice(&[0.0, 1.0, 2.0])
    });
    let shares = end(&mut ScoreFlow::replicator(game).unwrap(), "0.5,0.5,0", 1000.0);
    assert_eq!(shares[0], [0.0, 1.0, 0.0]);
}

#[test]
fn a_rate_that_falls_like_one_over_t_stops_short_of_the_equilibrium() {
    let game = ClosureGame::population([Simplex::new(2, 1.0).unwrap()], |x, payoffs| {
        payoffs.copy_from_slice(&[1.0 - x[0], 0.0])
    });
    let mut flow = ScoreFlow::replicator(game)
        .unwrap()
        .with_rates([Rate::Power { initial: 1.0, decay: 1.0 }])
        .unwrap();
    assert_near(&end(&mut flow, "0.5,0.5", 1e6)[0][..1], &[0.59894], 5e-6);
}

#[test]
fn a_spent_budget_is_refused_rather_than_misread() {
    let game =
        ClosureGame::continuous([Budget::new(2, 1.0).unwrap()], |_, payoffs| payoffs.fill(1.0));
    let result = Simulation::until(1.0)
        .run(&mut ScoreFlow::replicator(game).unwrap(), &profile("0.75,0.25"));
    assert_eq!(result.unwrap_err(), DynamicsError::NoState);
}

#[test]
fn generations_multiply_and_tend_to_the_flow() {
    let game = rock_paper_scissors(1.0, 2.0).unwrap();
    let generations = |step| Generations::new(game.clone(), step).unwrap();
    // The payoffs are −0.4, 0.1 and −0.7.
    let numbers = [0.5 * 0.8, 0.3 * 1.05, 0.2 * 0.65];
    let next = end(&mut generations(0.5), "0.5,0.3,0.2", 0.5);
    assert_near(&next[0], &numbers.map(|number| number / 0.845), 1e-15);

    let exact = end(&mut ScoreFlow::replicator(game.clone()).unwrap(), "0.5,0.3,0.2", 2.0);
    assert_near(&end(&mut generations(1e-4), "0.5,0.3,0.2", 2.0)[0], &exact[0], 1e-4);
    let failure = Simulation::until(4.0).run(&mut generations(2.0), &profile("0.5,0.3,0.2"));
    assert!(failure.unwrap_err().to_string().contains("leaves no offspring"));
}

#[test]
fn a_flow_on_shares_fails_rather_than_lose_one_that_comes_back() {
    use gamedyn_dynamics::{DirectFlow, rules::Gradient};
    use gamedyn_geometry::{Entropy, Hessian, Simplex};

    let run = |game: SymmetricGame, start| {
        let metric =
            Hessian(Entropy::new(Simplex::new(game.fitness().shape()[0], 1.0).unwrap()).unwrap());
        let mut flow = DirectFlow::new(game, [Gradient(metric)]).unwrap();
        Simulation::until(10_000.0).run(&mut flow, &profile(start))
    };
    let failure = run(rock_paper_scissors(1.0, 2.0).unwrap(), "0.5,0.3,0.2").unwrap_err();
    assert!(failure.to_string().contains("would come back"), "{failure}");
    let dilemma = SymmetricGame::new([[-1.0, -4.0], [0.0, -3.0]]).unwrap();
    assert_near(&run(dilemma, "0.9,0.1").unwrap().profile[0], &[0.0, 1.0], 1e-8);
}
