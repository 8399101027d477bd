//! The replicator with two and three populations, and with four strategies.

use gamedyn::ConvexGame;
use gamedyn::analysis::{Stability, rest_points};
use gamedyn::dynamics::ScoreFlow;
use gamedyn::games::classics::matching_pennies;
use gamedyn::games::{FiniteGame, Matrix, SymmetricGame};
use gamedyn::plot::Portrait;

use super::runs::{curve, names, profile, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let (pennies, sexes) = (
        matching_pennies()?,
        FiniteGame::bimatrix([[3.0, 0.0], [0.0, 2.0]], [[2.0, 0.0], [0.0, 3.0]])?,
    );
    let meeting = FiniteGame::from_fn(&[2; 3], |_, actions| {
        f64::from(actions[0] == actions[1] && actions[1] == actions[2])
    })?;
    let cycle = SymmetricGame::new(Matrix::from_fn(4, 4, |row, column| {
        f64::from(row == (column + 1) % 4)
    }))?;
    let (mut flow, points) = (ScoreFlow::replicator(sexes.clone())?, rest_points(&sexes)?.points);
    let basins = Portrait::new(sexes.sets(), &names(2, "opera,football"))?
        .basins(&flow)?
        .orbits(&mut flow)
        .rest_points(&points);
    let panels = [
        Portrait::of_replicator(&pennies, &names(2, "heads,tails"))?.title("Matching pennies"),
        basins.title("Battle of the sexes"),
        Portrait::of_replicator(&meeting, &names(3, "A,B"))?.title("Three who want to meet"),
        Portrait::of_replicator(&cycle, &names(1, "A,B,C,D"))?.title("A hypercycle of four"),
    ];
    let run =
        record(&mut ScoreFlow::replicator(pennies)?, &profile(&[[0.8, 0.2], [0.6, 0.4]]), 100.0)?;
    let stable = rest_points(&meeting)?
        .points
        .iter()
        .filter(|point| point.local.stability == Stability::Stable)
        .count();
    Drawn::new(
        2,
        panels.map(Into::into),
        [
            claim(
                "Matching pennies cycles: the product of all shares moves by",
                swings(&curve(&run, |x| x.flat().iter().product())).iter().sum(),
                ..1e-9,
            ),
            claim(
                "Rest points are the equilibria of restricted games; the battle of the sexes has",
                points.len() as f64,
                5.0..=5.0,
            ),
            claim(
                "With three populations the stable points are the strict equilibria, of which there are",
                stable as f64,
                2.0..=2.0,
            ),
        ],
    )
}
