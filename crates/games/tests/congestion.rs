//! Building congestion games, and the games on their routes.

use gamedyn_core::{Game, Potential, Profile, player_gains};
use gamedyn_games::congestion::{
    City, Class, CongestionError, CongestionGame, Latency, Link, Network, NodeId, RouteSet, Trip,
    braess, gravity_trips,
};

fn road(time: f64) -> Link {
    Link::new(Latency::affine(time, 1.0))
}

#[test]
fn unreachable_demand_is_named_or_dropped() {
    let network =
        Network::new([(1, 2, road(1.0)), (2, 3, road(1.0))]).unwrap().with_zones(|id| id.0 == 2);
    let trips = [
        (1, 2, 1.0),
        (1, 3, 2.0),
        (2, 1, 4.0),
        (1, 9, 8.0),
        (3, 3, 16.0),
        (3, 1, 0.0),
        (1, 2, 0.5),
    ];
    let class = Class::new(trips.map(|(from, to, rate)| Trip::new(from, to, rate)));
    let error = CongestionGame::new(network.clone(), [class.clone()]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "no route for 3 pairs with 14 trips in total: 1 → 3, 1 → 9, 2 → 1"
    );
    let (game, _) = CongestionGame::dropping_unreachable(network, [class]).unwrap();
    assert_eq!(game.classes()[0].trips, [Trip::new(1, 2, 1.5)]);
}

#[test]
fn a_subsidy_may_not_exceed_the_time() {
    let game = |toll| {
        let network = Network::new([(1, 2, Link { toll, ..road(1.0) })]).unwrap();
        CongestionGame::new(network, [Class::new([Trip::new(1, 2, 1.0)])])
    };
    assert!(game(-1.0).is_ok() && game(-1f64.next_up()).is_ok());
    assert!(matches!(game(-1.5), Err(CongestionError::LinkCost { link: 0, cost: -0.5, .. })));
}

#[test]
fn braess_has_three_routes_that_cost_92() {
    let mut game = RouteSet::new(&braess()).unwrap().into_game();
    let profile = Profile::from(vec![vec![2.0; 3]]);
    assert!(game.routes(&profile).unwrap().iter().all(|route| route.cost == 92.0));
    assert_eq!(player_gains(&mut game, profile.flat()), Some(vec![0.0]));
    assert_eq!(game.gap(&profile), Ok(0.0));
}

#[test]
fn the_gap_of_listed_routes_counts_the_unlisted_ones() {
    let city = City { side: 8, zones: 2, trips_per_crossing: 300.0, seed: 3 }.generate().unwrap();
    let mut game = RouteSet::new(&city).unwrap().into_game();
    let only =
        Profile::from(Vec::from_iter(city.traffic()[0].pairs().iter().map(|pair| vec![pair.rate])));
    assert_eq!(player_gains(&mut game, only.flat()), Some(vec![0.0; 2]));
    assert!(game.gap(&only).unwrap() > 1.0);
}

#[test]
fn the_potential_has_the_payoffs_times_car_equivalents_as_its_gradient() {
    let network = braess().network().with_links(|index, link| link.toll = index as f64).unwrap();
    let cars = Class::new([Trip::new(1, 4, 3.0)]);
    let lorries = Class { car_equivalents: 2.5, toll_factor: 0.2, ..cars.clone() };
    let mut game =
        RouteSet::new(&CongestionGame::new(network, [cars, lorries]).unwrap()).unwrap().into_game();
    let profile = [1.0, 0.5, 1.5, 0.2, 2.0, 0.8];
    let mut payoffs = [0.0; 6];
    game.evaluate(&profile, &mut payoffs);
    for (route, weight) in [1.0, 1.0, 1.0, 2.5, 2.5, 2.5].into_iter().enumerate() {
        let [above, below] = [0.01, -0.01].map(|step| {
            let mut moved = profile;
            moved[route] += step;
            game.potential(&moved)
        });
        assert!(((above - below) / 0.02 - weight * payoffs[route]).abs() < 1e-9);
    }
}

#[test]
fn gravity_demand_falls_with_distance() {
    let network = Network::new([(1, 2, road(1.0)), (2, 3, road(2.0))]).unwrap();
    let trips =
        gravity_trips(&network, &[1, 2, 3].map(|id| (NodeId(id), id as f64)), 10.0, 2.0).unwrap();
    let weights = [2.0 * (-0.5f64).exp(), 3.0 * (-1.5f64).exp(), 6.0 * (-1f64).exp()];
    assert_eq!(trips.len(), 3);
    for (trip, weight) in trips.iter().zip(weights) {
        assert!((trip.rate - 10.0 * weight / weights.iter().sum::<f64>()).abs() < 1e-14);
    }
}

#[test]
fn flows_of_the_wrong_shape_are_refused() {
    assert!(braess().gap(&[]).is_err());
    assert!(braess().potential(&[vec![0.0; 4]]).is_err());
}

#[test]
fn flows_that_do_not_carry_the_demand_have_no_gap() {
    assert_eq!(braess().gap(&[vec![0.0; 5]]), Err(CongestionError::Unbalanced(Some(NodeId(1)))));
    let network = Network::new([(1, 2, road(1.0)), (2, 1, road(1.0))]).unwrap();
    let there_and_back = CongestionGame::new(
        network.clone(),
        [Class::new([Trip::new(1, 2, 1.0), Trip::new(2, 1, 1.0)])],
    );
    assert_eq!(
        there_and_back.unwrap().gap(&[vec![0.5; 2]]),
        Err(CongestionError::Unbalanced(None))
    );
    assert!(CongestionGame::new(network, [Class::new([Trip::new(1, 2, 1e308); 2])]).is_err());
}
