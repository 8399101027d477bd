//! Exponential learning on routes, against closed forms.

use gamedyn_core::Potential;
use gamedyn_dynamics::{DynamicsError, ScoreFlow, Simulation};
use gamedyn_games::congestion::{
    Class, CongestionGame, Latency, Link, Network, RouteGame, RouteSet, Trip, braess, pigou,
};
use gamedyn_geometry::Entropy;
use gamedyn_integrators::Method;

fn learning(game: &CongestionGame) -> ScoreFlow<RouteGame, Entropy> {
    ScoreFlow::replicator(RouteSet::new(game).unwrap().into_game()).unwrap()
}

use crate::profile;

/// There x' = x(1 − x)², so ln(x / (1 − x)) + 1 / (1 − x) grows like t, and 1 − x falls like 1/t.
#[test]
fn pigou_follows_its_closed_form() {
    for (method, tolerance) in [(Method::default(), 1e-7), (Method::Euler { step: 1e-3 }, 5e-3)] {
        let simulation = Simulation::until(50.0).samples(6).method(method);
        for (time, profile) in
            simulation.record(&mut learning(&pigou()), &profile("0.5,0.5")).unwrap().samples()
        {
            let [first, second] = profile[0] else { panic!("two routes") };
            assert!(((first / second).ln() + 1.0 / second - 2.0 - time).abs() < tolerance);
        }
    }
}

#[test]
fn each_player_keeps_its_mass_and_learns_at_its_rate_far_below_underflow() {
    let roads = [(1, 2, 1.0), (1, 2, 2.0), (3, 4, 1.0), (3, 4, 2.0)];
    let network =
        Network::new(roads.map(|(from, to, time)| (from, to, Link::new(Latency::constant(time)))));
    let class = Class::new([Trip::new(1, 2, 4.0), Trip::new(3, 4, 0.5)]);
    let mut flow = learning(&CongestionGame::new(network.unwrap(), [class]).unwrap())
        .with_rates([1.0, 3.0])
        .unwrap();
    let start = flow.center();
    let end = Simulation::until(1000.0).run(&mut flow, &start).unwrap();
    assert_eq!(end.profile, profile("4,0/0.5,0"));
    let logs = flow.log_profile(end.time, &end.state).unwrap();
    assert!((logs[0][1] - (4f64.ln() - 1000.0)).abs() < 1e-9);
    assert!((logs[1][1] - (0.5f64.ln() - 3000.0)).abs() < 1e-9);
}

#[test]
fn the_potential_rises_to_the_equilibrium() {
    let mut flow = learning(&braess());
    let trajectory =
        Simulation::until(0.5).samples(50).record(&mut flow, &profile("5.8,0.1,0.1")).unwrap();
    let mut game = flow.game().clone();
    let potentials = trajectory.samples().iter().map(|(_, profile)| game.potential(profile.flat()));
    assert!(potentials.is_sorted_by(|a, b| a < b));
    let end =
        Simulation::until(10.0).tolerance(1e-10).run(&mut flow, &profile("5.8,0.1,0.1")).unwrap();
    assert!(game.gap(&end.profile).unwrap() < 1e-9);
}

#[test]
fn an_unused_route_stays_unused() {
    let end = Simulation::until(10.0).run(&mut learning(&braess()), &profile("5,0,1")).unwrap();
    assert_eq!(end.profile[0][1], 0.0);
    assert!((end.profile[0][0] - 3.0).abs() < 1e-7);
}

#[test]
fn bad_starts_and_rates_are_refused() {
    let run =
        |start| Simulation::until(1.0).run(&mut learning(&braess()), &profile(start)).unwrap_err();
    assert_eq!(run("1,1,1"), DynamicsError::Start { player: 0 });
    assert_eq!(run("7,-1,0"), DynamicsError::Start { player: 0 });
    assert!(matches!(run("3,3"), DynamicsError::Length { expected: 3, found: 2, .. }));
    assert!(matches!(run("2,2,2/1"), DynamicsError::Players { .. }));
    assert!(learning(&braess()).with_rates([0.0]).is_err());
}
