//! Routing: equilibrium against optimum, and exponential learning against Frank and Wolfe.

use gamedyn::dynamics::RepeatedGame;
use gamedyn::dynamics::learners::{MirrorDescent, Schedule};
use gamedyn::games::congestion::{City, braess};
use gamedyn::geometry::Set;
use gamedyn::plot::{Chart, network_map};
use gamedyn::solvers::roads::{Method, RoadSolver};
use gamedyn::{ConvexGame, games::AnyGame};

use super::runs::{is_marked, last};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let (paradox, anarchy) = (braess(), RoadSolver::new().price_of_anarchy(&braess())?);
    let city = City { side: 12, zones: 14, trips_per_crossing: 190.0, seed: 1 };
    let (town, mut curves) = (city.generate()?, Vec::new());
    for (method, gap) in [(Method::Exchange, 1e-10), (Method::FrankWolfe, 2e-5)] {
        let mut gaps = Vec::new();
        RoadSolver::new()
            .method(method)
            .gap(gap)
            .on_progress(|now| gaps.push([now.iterations as f64, now.gap]))
            .equilibrium(&town)?;
        curves.push(gaps);
    }
    let (named, equilibrium) =
        crate::roads::on_routes(&town, Default::default(), &mut crate::Report::new(false))?;
    let AnyGame::Routes(routes) = named.game else { return Error::usage("the town has no routes") };
    let learner = |set: &Set| {
        MirrorDescent::new(set.usual_regularizer())
            .with_schedule(Schedule::Power { initial: 0.5, decay: 0.0 })
    };
    let mut play = RepeatedGame::new(
        routes.clone(),
        routes.sets().iter().map(learner).collect::<Result<Vec<_>, _>>()?,
    )?;
    let mut learning = Vec::new();
    for number in 1..=4096 {
        let round = play.play()?;
        learning.extend(
            is_marked(number)
                .then(|| routes.gap(&round.profile).map(|gap| [number as f64, gap.max(1e-12)]))
                .transpose()?,
        );
    }
    let first_below = |curve: &Vec<[f64; 2]>, level| {
        curve.iter().find(|point| point[1] <= level).map_or(f64::INFINITY, |point| point[0])
    };
    let claims = [
        claim(
            "In Braess's network the equilibrium costs 552/498 of the optimum; the ratio is",
            anarchy.price,
            1.10843..1.10844,
        ),
        claim(
            "Exponential learning, given the routes, reaches the equilibrium; its gap ends at",
            last(&learning),
            ..1e-6,
        ),
        claim(
            "To a gap of 2e-5, Frank and Wolfe take this many times its steps",
            first_below(&curves[1], 2e-5) / first_below(&learning, 2e-5),
            1.0..f64::INFINITY,
        ),
        claim(
            "Newton's exchanges beat both, and reach 1e-10 in this many rounds",
            first_below(&curves[0], 1e-10),
            ..30.0,
        ),
    ];
    let chart = Chart::new("Three methods in that town", "step", "relative gap")
        .log_x()
        .log_y()
        .line("exponential learning", learning);
    let panels = [
        network_map(
            "Braess: equilibrium, cost 552",
            paradox.network(),
            &anarchy.equilibrium.loads,
            &[],
        ),
        network_map("Braess: optimum, cost 498", paradox.network(), &anarchy.optimum.loads, &[]),
        network_map("A town at equilibrium", town.network(), &equilibrium.loads, &city.positions()),
        chart
            .line("Frank–Wolfe", curves.swap_remove(1))
            .line("exchanges", curves[0].iter().map(|&[round, gap]| [round, gap.max(1e-12)]))
            .into(),
    ];
    Drawn::new(2, panels, claims)
}
