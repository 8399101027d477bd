//! The replicator climbs the potential, as its gradient in Shahshahani's metric.

use gamedyn::analysis::rest_points;
use gamedyn::dynamics::rules::Gradient;
use gamedyn::dynamics::{DirectFlow, ScoreFlow};
use gamedyn::games::{Names, SymmetricGame};
use gamedyn::geometry::{Entropy, Hessian, Simplex};
use gamedyn::plot::{Chart, Portrait};
use gamedyn::vector::sup_distance;
use gamedyn::{ConvexGame, Profile};

use super::runs::{curve, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let game = SymmetricGame::new([[1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]])?;
    let potential = |x: &Profile| {
        x[0].iter().zip([1.0, 2.0, 3.0]).map(|(share, payoff)| payoff * share * share / 2.0).sum()
    };
    let mut flow = ScoreFlow::replicator(game.clone())?;
    let mut gradient =
        DirectFlow::new(game.clone(), [Gradient(Hessian(Entropy::new(Simplex::new(3, 1.0)?)?))])?;
    let (mut chart, mut fall, mut apart) =
        (Chart::new("The potential along three orbits", "time", "potential"), 0.0f64, 0.0f64);
    for (name, start) in
        [("to 1", [0.62, 0.22, 0.16]), ("to 2", [0.5, 0.33, 0.17]), ("to 3", [0.5, 0.28, 0.22])]
    {
        let (run, other) =
            (record(&mut flow, &start.into(), 15.0)?, record(&mut gradient, &start.into(), 15.0)?);
        apart = run
            .samples()
            .iter()
            .zip(other.samples())
            .fold(apart, |most, (a, b)| most.max(sup_distance(a.1.flat(), b.1.flat())));
        fall = fall.max(swings(&curve(&run, potential))[1]);
        chart = chart.line(name, curve(&run, potential));
    }
    let (empty, points) =
        (Portrait::new(game.sets(), &Names::default())?, rest_points(&game)?.points);
    let levels = empty
        .clone()
        .title("Conventions that pay 1, 2 and 3")
        .levels("potential", potential)
        .orbits(&mut flow)
        .rest_points(&points);
    let basins = empty.title("Their basins").basins(&flow)?.rest_points(&points);
    Drawn::new(
        3,
        [levels.into(), basins.into(), chart.into()],
        [
            claim("The potential never falls; its largest fall is", fall, ..1e-10),
            claim("The replicator is its Shahshahani gradient flow; they differ by", apart, ..1e-8),
        ],
    )
}
