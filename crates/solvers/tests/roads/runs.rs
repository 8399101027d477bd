//! Starting, stopping, threads and saving.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use gamedyn_core::Status;
use gamedyn_games::congestion::{City, CongestionGame, Latency, Network};
use gamedyn_solvers::roads::{Method, RoadSolution, RoadSolver};

use crate::judge::{assert_close, judge};

fn city() -> CongestionGame {
    City { side: 20, zones: 60, trips_per_crossing: 250.0, seed: 5 }.generate().unwrap()
}

#[test]
fn an_interrupt_at_any_round_gives_true_flows_and_a_lower_potential() {
    let game = city();
    for method in [Method::Exchange, Method::FrankWolfe] {
        let potentials = (0..6).map(|round| {
            let flag = Arc::new(AtomicBool::new(false));
            let limit = gamedyn_core::Limit::default().interrupt(Arc::clone(&flag));
            let solver = RoadSolver::new().method(method).limit(limit);
            let solver =
                solver.on_progress(|now| flag.store(now.iterations == round, Ordering::Relaxed));
            let solution = solver.equilibrium(&game).unwrap();
            assert_eq!((solution.status, solution.iterations), (Status::Limit, round));
            judge(&game, &solution);
            solution.potential
        });
        assert!(potentials.is_sorted_by(|a, b| a > b));
    }
}

#[test]
fn no_time_at_all_still_gives_flows() {
    let solution = RoadSolver::new().limit(Duration::ZERO).equilibrium(&city()).unwrap();
    assert_eq!(solution.status, Status::Limit);
    judge(&city(), &solution);
}

#[test]
fn a_gap_below_rounding_ends_by_itself() {
    let solution = RoadSolver::new().gap(0.0).equilibrium(&city()).unwrap();
    assert!(solution.gap < 1e-14);
    assert_eq!(solution.status == Status::Converged, solution.gap == 0.0);
    assert!(RoadSolver::new().gap(f64::NAN).equilibrium(&city()).is_err());
}

#[test]
fn threads_do_not_change_a_single_bit() {
    let solve = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let solution = pool.install(|| RoadSolver::new().equilibrium(&city())).unwrap();
        (solution.gap, solution.flows(), solution.routes().collect::<Vec<_>>())
    };
    assert!(solve(1) == solve(2) && solve(1) == solve(5));
}

#[test]
fn a_warm_start_on_the_same_game_needs_no_round() {
    let first = RoadSolver::new().gap(1e-12).equilibrium(&city()).unwrap();
    for solver in [RoadSolver::new().warm_start(&first), RoadSolver::new().start_on(first.routes())]
    {
        let again = solver.equilibrium(&city()).unwrap();
        assert_eq!((again.status, again.iterations), (Status::Converged, 0));
    }
}

#[test]
fn a_warm_start_survives_pairs_that_come_and_go() {
    let without = |every: usize| {
        let mut classes = city().classes();
        classes[0].trips.iter_mut().step_by(every).for_each(|trip| trip.rate = 0.0);
        CongestionGame::new(city().network().clone(), classes).unwrap()
    };
    let first = RoadSolver::new().equilibrium(&without(101)).unwrap();
    let warm = RoadSolver::new().warm_start(&first).equilibrium(&without(103)).unwrap();
    let cold = RoadSolver::new().equilibrium(&without(103)).unwrap();
    judge(&without(103), &warm);
    assert_close(warm.potential, cold.potential, 1e-9);
    assert!(warm.iterations < cold.iterations);
}

#[test]
fn a_warm_start_survives_new_demand_and_removed_reordered_links() {
    let game = city();
    let network = game.network();
    let kept = (0..network.links().len()).rev().filter(|link| link % 397 != 0);
    let links = kept.map(|link| {
        (network.end_ids(link)[0], network.end_ids(link)[1], network.links()[link].clone())
    });
    let mut classes = game.classes();
    let mut earlier = classes.clone();
    earlier[0].trips.drain(..20);
    classes[0].trips.iter_mut().for_each(|trip| trip.rate *= 1.05);
    let changed =
        CongestionGame::new(Network::new(links).unwrap().with_zones(|id| id.0 <= 60), classes)
            .unwrap();

    let first = RoadSolver::new()
        .equilibrium(&CongestionGame::new(network.clone(), earlier).unwrap())
        .unwrap();
    let (mut warm_gaps, mut cold_gaps) = (Vec::new(), Vec::new());
    let solver = RoadSolver::new().warm_start(&first).on_progress(|now| warm_gaps.push(now.gap));
    let warm = solver.equilibrium(&changed).unwrap();
    let cold =
        RoadSolver::new().on_progress(|now| cold_gaps.push(now.gap)).equilibrium(&changed).unwrap();
    judge(&changed, &warm);
    assert_close(warm.potential, cold.potential, 1e-9);
    assert!((0..4).all(|round| warm_gaps[round] < cold_gaps[round]));
}

#[test]
fn a_solution_with_a_closed_link_comes_back_whole_from_json() {
    let game = city();
    let closed = game.network().with_links(|index, link| {
        if index == 100 {
            link.latency = Latency::closed();
        }
    });
    let game = CongestionGame::new(closed.unwrap(), game.classes()).unwrap();
    let solution = RoadSolver::new().equilibrium(&game).unwrap();
    let loaded: RoadSolution =
        serde_json::from_str(&serde_json::to_string(&solution).unwrap()).unwrap();
    assert_eq!(loaded.classes[0].costs[100], f64::INFINITY);
    assert_eq!(loaded.classes, solution.classes);
    assert!(loaded.routes().eq(solution.routes()));
    judge(&game, &loaded);
}
