//! Three games of rock-paper-scissors: cycles, convergence, and the boundary cycle.

use gamedyn::dynamics::ScoreFlow;
use gamedyn::games::classics::rock_paper_scissors;
use gamedyn::plot::Portrait;
use gamedyn::vector::sup_distance;

use super::runs::{curve, last, names, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let (mut panels, mut runs) = (Vec::new(), Vec::new());
    for (title, win, loss) in [
        ("Win 1, lose 1: cycles", 1.0, 1.0),
        ("Win 2, lose 1: inward", 2.0, 1.0),
        ("Win 1, lose 2: outward", 1.0, 2.0),
    ] {
        let game = rock_paper_scissors(win, loss)?;
        panels.push(
            Portrait::of_replicator(&game, &names(1, "rock,paper,scissors"))?.title(title).into(),
        );
        runs.push(record(&mut ScoreFlow::replicator(game)?, &[0.5, 0.3, 0.2].into(), 200.0)?);
    }
    let product = |run| curve(run, |shares| shares[0].iter().product());
    Drawn::new(
        3,
        panels,
        [
            claim(
                "With equal stakes the product of the shares is kept; it moves by",
                swings(&product(&runs[0])).iter().sum(),
                ..1e-9,
            ),
            claim(
                "With larger wins play converges; its distance from the centre is",
                last(&curve(&runs[1], |x| sup_distance(&x[0], &[1.0 / 3.0; 3]))),
                ..1e-9,
            ),
            claim(
                "With larger losses it nears the boundary; the product falls to",
                last(&product(&runs[2])),
                ..1e-30,
            ),
        ],
    )
}
