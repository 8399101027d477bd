//! The generalised replicator on curved sets.

use gamedyn::dynamics::GeneralizedReplicator;
use gamedyn::games::NonlinearGame;
use gamedyn::geometry::{Bounds, Manifold};
use gamedyn::plot::Portrait;
use gamedyn::solvers::nonlinear::examine;
use gamedyn::{Game, Profile};

use super::runs::{curve, names, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let disc = || Manifold::new(2).inequalities(|x| vec![1.0 - x[0] * x[0] - x[1] * x[1]]);
    let bitten = disc().inequalities(|x| vec![(x[0] - 0.7).pow(2.0) + x[1] * x[1] - 0.5]);
    let ring = disc().inequalities(|x| vec![x[0] * x[0] + x[1] * x[1] - 0.16]);
    let games = [
        ("A disc with two minima", NonlinearGame::minimization(disc(), |x| x[1] - x[0] * x[0])?),
        (
            "A crescent, drawn to the right",
            NonlinearGame::minimization(bitten, |x| -x[0] - 0.2 * x[1])?,
        ),
        (
            "A ring, drawn to a point",
            NonlinearGame::minimization(ring, |x| (x[0] - 0.2).pow(2.0) + (x[1] + 0.1).pow(2.0))?,
        ),
    ];
    let (mut panels, mut rise, mut outside, mut gap) = (Vec::new(), 0.0f64, 0.0f64, 0.0f64);
    for (title, game) in games {
        let cost = |point: &Profile| {
            let mut utility = [0.0];
            game.utility_function().evaluate(point.flat(), &mut utility);
            -utility[0]
        };
        let mut flow = GeneralizedReplicator::new(game.clone(), game.manifold())?;
        let portrait = Portrait::on_manifold(
            game.manifold(),
            &[Bounds::new([[-1.1, 1.1]; 2])?],
            &names(1, "x₁,x₂"),
        )?;
        panels.push(
            crate::nonlinear::mark_equilibria(
                portrait.title(title).levels("cost", cost).orbits(&mut flow),
                &game,
            )?
            .into(),
        );
        for index in 0..8 {
            let start =
                game.interior(Some(&game.scatter(&Profile::zeros(game.layout()), 1, index)), 0)?;
            let run = record(&mut flow, &start, 300.0)?;
            rise = rise.max(swings(&curve(&run, cost))[0]);
            outside = run
                .samples()
                .iter()
                .flat_map(|(_, point)| game.manifold().values(point.flat()))
                .fold(outside, |most, value| most.max(-value));
            gap = run.samples().last().iter().try_fold(gap, |most, (_, end)| {
                examine(&game, end, 1e-7).map(|point| most.max(point.gap))
            })?;
        }
    }
    Drawn::new(
        3,
        panels,
        [
            claim("The flow stays on the manifold; it strays by", outside, ..1e-8),
            claim("The cost never rises; its largest rise is", rise, ..1e-8),
            claim("Runs from inside end at KKT points; their largest gap is", gap, ..1e-7),
        ],
    )
}
