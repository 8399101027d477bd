//! Small games that can be solved by hand.

use gamedyn_games::congestion::{
    Class, CongestionError, CongestionGame, Latency, Link, Network, Trip, braess, pigou,
};
use gamedyn_solvers::SolveError;
use gamedyn_solvers::roads::RoadSolver;

use crate::judge::{assert_close, judge};

fn exactly() -> RoadSolver<'static> {
    RoadSolver::new().gap(1e-14)
}

fn parallel(latencies: impl IntoIterator<Item = Latency>, rate: f64) -> CongestionGame {
    let network =
        Network::new(latencies.into_iter().map(|latency| (1, 2, Link::new(latency)))).unwrap();
    CongestionGame::new(network, [Class::new([Trip::new(1, 2, rate)])]).unwrap()
}

#[test]
fn braess_costs_552_against_498() {
    let anarchy = exactly().price_of_anarchy(&braess()).unwrap();
    assert_close(anarchy.equilibrium.total_cost, 552.0, 1e-13);
    assert_close(anarchy.optimum.total_cost, 498.0, 1e-13);
    assert_eq!(anarchy.equilibrium.routes().count(), 3);
    anarchy.equilibrium.routes().for_each(|route| assert_close(route.cost, 92.0, 1e-13));
    anarchy.optimum.routes().for_each(|route| assert_close(route.cost, 83.0, 1e-13));
}

/// Roughgarden's bound for degree p, which Pigou's network with the cost xᵖ attains.
#[test]
fn pigou_attains_the_worst_price_of_anarchy() {
    assert_close(exactly().price_of_anarchy(&pigou()).unwrap().price, 4.0 / 3.0, 1e-13);
    for power in [2, 4, 9] {
        let monomial = Latency::Polynomial((0..=power).map(|k| f64::from(k == power)).collect());
        let p = f64::from(power);
        let price = exactly()
            .price_of_anarchy(&parallel([monomial, Latency::constant(1.0)], 1.0))
            .unwrap()
            .price;
        assert_close(price, 1.0 / (1.0 - p * (p + 1.0).powf(-(p + 1.0) / p)), 1e-12);
    }
}

#[test]
fn marginal_tolls_make_the_optimum_an_equilibrium() {
    let game = braess();
    let tolls = game.marginal_tolls(&exactly().optimum(&game).unwrap().loads).unwrap();
    let tolled = game.network().with_links(|index, link| link.toll = tolls[index]).unwrap();
    let solution =
        exactly().equilibrium(&CongestionGame::new(tolled, game.classes()).unwrap()).unwrap();
    assert_close(game.total_cost(&solution.flows()).unwrap(), 498.0, 1e-13);
}

/// The equilibrium leaves queues equal spare capacity, and the optimum spare in proportion to √c.
#[test]
fn queues_share_their_spare_capacity() {
    for rate in [8.0, 12.0, 12.999] {
        let game = parallel([9.0, 4.0].map(|capacity| Latency::Queue { capacity }), rate);
        let anarchy = RoadSolver::new().price_of_anarchy(&game).unwrap();
        assert_close(9.0 - anarchy.equilibrium.loads[0], (13.0 - rate) / 2.0, 1e-8);
        assert_close(9.0 - anarchy.optimum.loads[0], (13.0 - rate) * 0.6, 1e-8);
    }
}

#[test]
fn demand_beyond_the_queues_is_an_error() {
    let game = parallel([9.0, 4.0].map(|capacity| Latency::Queue { capacity }), 13.5);
    assert!(matches!(
        RoadSolver::new().equilibrium(&game),
        Err(SolveError::Congestion(CongestionError::Overloaded { .. }))
    ));
    assert!(matches!(
        RoadSolver::new().optimum(&game),
        Err(SolveError::Congestion(CongestionError::Overloaded { .. }))
    ));
}

#[test]
fn a_latency_of_the_users_own() {
    let game =
        parallel([Latency::custom(f64::exp, f64::exp), Latency::constant(2.0 * 1f64.exp())], 5.0);
    assert_close(exactly().equilibrium(&game).unwrap().loads[0], 1.0 + 2f64.ln(), 1e-13);
    assert_close(exactly().optimum(&game).unwrap().loads[0], 1.0, 1e-13);
}

#[test]
fn a_latency_with_a_steep_step_between_two_kinks() {
    let step = |y: f64| 1.0 + (1e4 * (y - 2.0)).clamp(0.0, 2.0);
    let ramp = Latency::custom(step, |y| if (2.0..2.0002).contains(&y) { 1e4 } else { 0.0 });
    let solution = RoadSolver::new()
        .equilibrium(&parallel([ramp, Latency::affine(1.9, 0.5)], 2.2001))
        .unwrap();
    assert_close(solution.loads[0], 2.0001, 1e-12);
}

#[test]
fn a_latency_that_breaks_down_is_an_error() {
    let game = parallel([Latency::custom(|y| (2.0 - y).sqrt(), |_| 0.0)], 5.0);
    assert!(matches!(
        RoadSolver::new().equilibrium(&game),
        Err(SolveError::Congestion(CongestionError::LinkCost { link: 0, .. }))
    ));
}

#[test]
fn a_power_below_one_starts_vertically() {
    let root = |time| Latency::Bpr { time, capacity: 1.0, b: 1.0, power: 0.5 };
    // 1 + √9 = 2 (1 + √1)
    assert_close(
        exactly().equilibrium(&parallel([root(1.0), root(2.0)], 10.0)).unwrap().loads[1],
        1.0,
        1e-12,
    );
}

#[test]
fn classes_sort_themselves_by_their_toll_factors() {
    let road = |toll| (1, 2, Link { toll, ..Link::new(Latency::affine(0.0, 1.0)) });
    let thrifty = Class { toll_factor: 5.0, ..Class::new([Trip::new(1, 2, 3.0)]) };
    let lorries = Class { car_equivalents: 2.0, ..Class::new([Trip::new(1, 2, 4.0)]) };
    let game =
        CongestionGame::new(Network::new([road(0.0), road(1.0)]).unwrap(), [thrifty, lorries])
            .unwrap();
    let solution = exactly().equilibrium(&game).unwrap();
    judge(&game, &solution);
    for (flow, expected) in solution.flows().concat().into_iter().zip([3.0, 0.0, 1.5, 2.5]) {
        assert_close(flow, expected, 1e-13);
    }
}

#[test]
fn classes_on_disjoint_pairs_keep_their_own_flows() {
    let network = Network::new(
        [(1, 2), (3, 4)].map(|(from, to)| (from, to, Link::new(Latency::bpr(1.0, 1.0)))),
    );
    let classes = [Trip::new(1, 2, 3.0), Trip::new(3, 4, 5.0)].map(|trip| Class::new([trip]));
    let solution =
        exactly().equilibrium(&CongestionGame::new(network.unwrap(), classes).unwrap()).unwrap();
    assert_eq!(solution.flows(), [[3.0, 0.0], [0.0, 5.0]]);
}

#[test]
fn games_with_nothing_to_decide_have_no_gap() {
    let nothing = CongestionGame::new(Network::new::<u64>([]).unwrap(), []).unwrap();
    for game in
        [nothing, parallel([Latency::constant(0.0)], 1.0), parallel([Latency::bpr(1.0, 1.0)], 0.0)]
    {
        let anarchy = exactly().price_of_anarchy(&game).unwrap();
        assert_eq!(
            (anarchy.price, anarchy.equilibrium.gap, anarchy.equilibrium.total_cost),
            (1.0, 0.0, 0.0)
        );
    }
}

#[test]
fn units_do_not_matter_until_they_overflow() {
    let game = |time: f64, flow: f64| {
        parallel([Latency::bpr(time, flow), Latency::bpr(2.0 * time, flow)], 4.0 * flow)
    };
    let share = exactly().equilibrium(&game(1.0, 1.0)).unwrap().loads[0];
    for (time, flow) in [(1e-100, 1e100), (1e100, 1e100), (1e-100, 1e-100)] {
        assert_close(
            exactly().equilibrium(&game(time, flow)).unwrap().loads[0] / flow,
            share,
            1e-12,
        );
    }
    assert_eq!(
        exactly().equilibrium(&game(1e300, 1e300)).unwrap_err(),
        CongestionError::Overflow.into()
    );
}

#[test]
fn a_small_pair_that_carries_most_of_the_cost_finds_its_routes() {
    let roads = [
        (2, Latency::constant(0.01)),
        (3, Latency::affine(10.0, 0.15)),
        (3, Latency::affine(11.0, 0.15)),
    ];
    let network = Network::new(roads.map(|(to, latency)| (1, to, Link::new(latency)))).unwrap();
    let game = CongestionGame::new(
        network,
        [Class::new([Trip::new(1, 2, 1000.0), Trip::new(1, 3, 10.0)])],
    );
    assert_close(exactly().equilibrium(&game.unwrap()).unwrap().loads[2], 5.0 / 3.0, 1e-12);
}

#[test]
fn latencies_that_overflow_under_the_whole_demand_or_barely_rise() {
    let bpr = |capacity, power| Latency::Bpr { time: 1.0, capacity, b: 1.0, power };
    for (latency, other, load) in [
        (Latency::custom(f64::exp, f64::exp), 5.0, 5f64.ln()),
        (bpr(1.0, 200.0), 5.0, 4f64.powf(0.005)),
        (bpr(1e-80, 4.0), 17.0, 2e-80),
        (bpr(1.0, 0.01), 1.1, 1e-100),
    ] {
        let solution = RoadSolver::new()
            .equilibrium(&parallel([latency, Latency::constant(other)], 1000.0))
            .unwrap();
        assert!(solution.gap <= 1e-10, "{load}: {solution:?}");
        assert_close(solution.total_cost, 1000.0 * other, 1e-10);
        // A gap says little about a load that is a vanishing part of the demand.
        assert!((solution.loads[0] - load).abs() < 1e-6);
    }
}

#[test]
fn a_warm_start_from_enormous_flows_keeps_the_demand() {
    let mut routes: Vec<_> = exactly().equilibrium(&braess()).unwrap().routes().collect();
    routes.iter_mut().for_each(|route| route.flow = 1e308);
    assert_close(
        exactly().start_on(routes).equilibrium(&braess()).unwrap().total_cost,
        552.0,
        1e-13,
    );
}
