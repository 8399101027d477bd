//! Seeded games with every awkward feature at once.

use gamedyn_core::Status;
use gamedyn_games::congestion::{City, Class, CongestionGame, Latency, Link, Network, Trip};
use gamedyn_solvers::roads::{Method, RoadSolver};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::judge::judge;

fn awkward_game(seed: u64) -> CongestionGame {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let nodes = random.random_range(2..25u64);
    let mut links = Vec::new();
    for _ in 0..nodes * random.random_range(1..4) {
        let (time, capacity) = (random.random_range(0.1..5.0), random.random_range(0.5..5.0));
        let latency = match random.random_range(0..9) {
            0 | 1 => Latency::constant(0.0),
            2 => Latency::constant(time),
            3 => Latency::affine(0.0, time),
            4 => Latency::Bpr { time, capacity, b: 1.0, power: random.random_range(0.2..8.0) },
            5 => Latency::closed(),
            _ => Latency::bpr(time, capacity),
        };
        let link = Link { toll: random.random_range(-2..3i8).max(0).into(), ..Link::new(latency) };
        let (from, to) = (random.random_range(0..nodes), random.random_range(0..nodes));
        links.extend(
            [(from, to, link.clone()), (to, from, link)]
                .into_iter()
                .take(random.random_range(1..3u8).into()),
        );
    }
    let zones = random.random_range(0..4);
    let classes = Vec::from_iter((0..random.random_range(1..4)).map(|_| {
        let count = random.random_range(1..30);
        let mut trip = |_| {
            let rate = 10f64.powf(random.random_range(-3.0..1.0));
            Trip::new(random.random_range(0..nodes), random.random_range(0..nodes), rate)
        };
        let trips = (0..count).map(&mut trip).collect();
        let (toll_factor, car_equivalents) =
            (random.random_range(0.0..2.0), random.random_range(0.5..3.0));
        Class { trips, toll_factor, distance_factor: 0.0, car_equivalents }
    }));
    let network = Network::new(links).unwrap().with_zones(|id| id.0 < zones);
    CongestionGame::dropping_unreachable(network, classes).unwrap().0
}

#[test]
fn equilibria_pass_the_judge_and_optima_cost_less() {
    for seed in 0..1000 {
        let game = awkward_game(seed);
        let anarchy = RoadSolver::new().price_of_anarchy(&game).unwrap();
        assert_eq!(
            [anarchy.equilibrium.status, anarchy.optimum.status],
            [Status::Converged; 2],
            "seed {seed}"
        );
        judge(&game, &anarchy.equilibrium);
        assert!(game.marginal().unwrap().gap(&anarchy.optimum.flows()).unwrap() <= 1.01e-10);
        assert!(anarchy.optimum.total_cost <= anarchy.equilibrium.total_cost * (1.0 + 1e-9));
    }
}

/// By convexity the potential is within gap × total cost of its least value.
#[test]
fn frank_wolfe_agrees_within_its_gap() {
    for seed in 0..100 {
        let game = awkward_game(seed);
        let best = RoadSolver::new().equilibrium(&game).unwrap();
        let baseline =
            RoadSolver::new().method(Method::FrankWolfe).gap(1e-3).equilibrium(&game).unwrap();
        assert_eq!(baseline.status, Status::Converged, "seed {seed}");
        judge(&game, &baseline);
        let excess = baseline.potential - best.potential;
        assert!(
            (-1e-9 * best.total_cost..=(baseline.gap + 1e-14) * baseline.total_cost)
                .contains(&excess)
        );
    }
}

#[test]
fn a_city_converges_at_twenty_times_its_capacity() {
    let game =
        City { side: 12, zones: 30, trips_per_crossing: 9000.0, seed: 7 }.generate().unwrap();
    let solution = RoadSolver::new().equilibrium(&game).unwrap();
    assert_eq!(solution.status, Status::Converged);
    judge(&game, &solution);
    let is_jammed = |(link, load): (&Link, &f64)| matches!(link.latency, Latency::Bpr { capacity, b: 0.15, .. } if *load > 20.0 * capacity);
    assert!(game.network().links().iter().zip(&solution.loads).any(is_jammed));
}

#[test]
fn a_city_of_queues_converges_just_below_its_capacity() {
    let city = City { side: 8, zones: 12, trips_per_crossing: 1.0, seed: 2 }.generate().unwrap();
    let queues = city.network().with_links(|index, link| {
        link.latency = Latency::Queue { capacity: 1.0 + (index % 3) as f64 }
    });
    let queues = queues.unwrap();
    let solve = |scale: f64| {
        let mut classes = city.classes();
        classes[0].trips.iter_mut().for_each(|trip| trip.rate *= scale);
        let game = CongestionGame::new(queues.clone(), classes).unwrap();
        RoadSolver::new().gap(1e-9).equilibrium(&game).map(|solution| (game, solution))
    };
    let (mut fits, mut overflows) = (0.0, 4.0f64);
    for _ in 0..10 {
        let scale = overflows.midpoint(fits);
        let Ok((game, solution)) = solve(scale) else {
            overflows = scale;
            continue;
        };
        assert_eq!(solution.status, Status::Converged, "at {scale}");
        judge(&game, &solution);
        fits = scale;
    }
    let loads = solve(fits).unwrap().1.loads;
    assert!(
        loads.iter().enumerate().any(|(index, load)| *load > 0.99 * (1.0 + (index % 3) as f64))
    );
}
