//! One game under several Hessian metrics.

use gamedyn::analysis::{Stability, weighted_divergence};
use gamedyn::dynamics::{DirectFlow, ScoreFlow};
use gamedyn::games::classics::rock_paper_scissors;
use gamedyn::geometry::Family;
use gamedyn::geometry::kernels::Power;
use gamedyn::plot::Portrait;
use gamedyn::{ConvexGame, Profile};

use super::runs::{curve, names, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let (game, center) = (rock_paper_scissors(1.0, 1.0)?, Profile::from([1.0 / 3.0; 3]));
    let (empty, mut panels, mut drift) =
        (Portrait::new(game.sets(), &names(1, "rock,paper,scissors"))?, Vec::new(), 0.0f64);
    let mut projection = DirectFlow::projection(game.clone())?;
    panels.push(
        empty
            .clone()
            .title("Euclidean: projection")
            .speed(&mut projection)
            .orbits(&mut projection)
            .mark(&center, Stability::Undecided)
            .into(),
    );
    for (title, family) in [
        ("Entropy: the replicator", Family::Entropy),
        ("Tsallis, q = ½", Family::Tsallis(Power::default())),
        ("Burg: the log barrier", Family::Burg),
    ] {
        let mut flow = ScoreFlow::new(game.clone(), [family.on(game.sets()[0].clone())?])?;
        let run = record(&mut flow, &[0.7, 0.2, 0.1].into(), 100.0)?;
        let divergence = curve(&run, |x| {
            weighted_divergence(flow.regularizers(), &[1.0], &center, x).unwrap_or(f64::NAN)
        });
        drift = drift.max(swings(&divergence).iter().sum());
        panels.push(
            empty
                .clone()
                .title(title)
                .speed(&mut flow)
                .orbits(&mut flow)
                .mark(&center, Stability::Undecided)
                .into(),
        );
    }
    let least = curve(&record(&mut projection, &[0.8, 0.1, 0.1].into(), 5.0)?, |x| {
        x[0].iter().copied().fold(1.0, f64::min)
    });
    Drawn::new(
        2,
        panels,
        [
            claim(
                "Each steep metric cycles on a level set of its own divergence, which moves by",
                drift,
                ..1e-7,
            ),
            claim(
                "The Euclidean flow reaches the boundary; its least share is",
                least.iter().map(|point| point[1]).fold(1.0, f64::min),
                ..1e-12,
            ),
        ],
    )
}
