//! In Shapley's game, no external regret leads to the Hannan set, and no internal regret further.

use gamedyn::Learner;
use gamedyn::analysis::{Concept, JointPlay, joint_gap};
use gamedyn::dynamics::RepeatedGame;
use gamedyn::dynamics::learners::{BlumMansour, MirrorDescent};
use gamedyn::games::classics::shapley;
use gamedyn::plot::Chart;

use super::runs::{Curve, is_marked, last};
use super::{Drawn, claim};
use crate::error::Error;

/// The gaps of the average joint play from the Hannan set and from the correlated equilibria.
fn gaps(learners: [impl Learner; 2]) -> Result<[Curve; 2], Error> {
    let game = shapley()?;
    let (mut play, mut joint, mut curves) = (
        RepeatedGame::new(game.clone(), learners)?,
        JointPlay::new(&game),
        [Vec::new(), Vec::new()],
    );
    for number in 1..=1 << 19 {
        let round = play.play()?;
        joint.observe(&round.profile, &round.pure)?;
        for (curve, concept) in curves
            .iter_mut()
            .zip([Concept::Coarse, Concept::Correlated])
            .filter(|_| is_marked(number))
        {
            curve.push([number as f64, joint_gap(&game, &joint.distribution(), concept)?]);
        }
    }
    Ok(curves)
}

pub fn draw() -> Result<Drawn, Error> {
    let weights = |player: usize| {
        MirrorDescent::exponential_weights(3)?.start_at(&[[0.6, 0.3, 0.1], [0.1, 0.2, 0.7]][player])
    };
    let external = gaps([weights(0)?, weights(1)?])?;
    let internal =
        gaps([BlumMansour::new(3, |_| weights(0))?, BlumMansour::new(3, |_| weights(1))?])?;
    let claims = [
        claim(
            "With no external regret, play reaches the Hannan set; its gap is",
            last(&external[0]),
            ..0.003,
        ),
        claim("It stays away from the correlated equilibria, by", last(&external[1]), 0.05..),
        claim(
            "With no internal regret it reaches those too; its gap is",
            last(&internal[1]),
            ..0.003,
        ),
    ];
    let chart = |title, [coarse, correlated]: [Curve; 2]| {
        Chart::new(title, "round", "gap of the joint play")
            .log_x()
            .line("Hannan set", coarse)
            .line("correlated equilibria", correlated)
            .into()
    };
    Drawn::new(
        2,
        [chart("Exponential weights", external), chart("Blum and Mansour", internal)],
        claims,
    )
}
