//! The slides' constructive failure, and their product of constraints, each beside its repair.

use gamedyn::Profile;
use gamedyn::analysis::Stability;
use gamedyn::dynamics::rules::Rule;
use gamedyn::dynamics::{DirectFlow, GeneralizedReplicator};
use gamedyn::games::NonlinearGame;
use gamedyn::geometry::{Bounds, Manifold};
use gamedyn::plot::Portrait;
use gamedyn::vector::{dot, sup_distance};

use super::runs::{curve, last, names, record};
use super::{Drawn, claim};
use crate::error::Error;

/// A law of motion in the plane, as a slide writes it.
struct Slide(fn(&[f64], &[f64]) -> [f64; 2]);

impl Rule for Slide {
    fn dim(&self) -> usize {
        2
    }

    fn contains(&self, _strategy: &[f64], _tolerance: f64) -> bool {
        true
    }

    fn velocity(&self, strategy: &[f64], payoffs: &[f64], velocity: &mut [f64]) {
        velocity.copy_from_slice(&self.0(strategy, payoffs));
    }
}

pub fn draw() -> Result<Drawn, Error> {
    let segment =
        Manifold::new(2).inequalities(|x| x.to_vec()).equalities(|x| vec![x[0] + x[1] - 1.0]);
    let game = NonlinearGame::minimization(segment, |x| x[0])?;
    let start = Profile::from([0.8, 0.2]);
    let tempered =
        Slide(|x, pull| [0, 1].map(|index| x[index] * (pull[index] - pull[0].midpoint(pull[1]))));
    let failed = record(&mut DirectFlow::new(game.clone(), [tempered])?, &start, 3.5)?;
    let repaired =
        record(&mut GeneralizedReplicator::new(game.clone(), game.manifold())?, &start, 20.0)?;
    let stray = |run| {
        curve(run, |x| (x[0][0] + x[0][1] - 1.0).abs())
            .iter()
            .map(|point| point[1])
            .fold(0.0, f64::max)
    };
    let plane = Portrait::new(&[Bounds::new([[0.0, 1.2]; 2])?.into()], &names(1, "x₁,x₂"))?
        .title("Minimise x₁ where x₁ + x₂ = 1");
    let plane = plane
        .trajectory("project, then temper", &failed)
        .trajectory("project in the metric", &repaired)
        .mark(&[0.0, 1.0].into(), Stability::Stable);

    let game = NonlinearGame::minimization(
        Manifold::new(2).inequalities(|x| vec![1.0 - x[0] * x[0] - x[1] * x[1]]),
        |x| x[1],
    )?;
    let mut product = DirectFlow::new(
        game.clone(),
        [Slide(|x, pull| [0, 1].map(|index| (1.0 - dot(x, x)) * pull[index]))],
    )?;
    let mut corrected = GeneralizedReplicator::new(game.clone(), game.manifold())?;
    let [stuck, solved] = [
        record(&mut product, &[0.6, 0.0].into(), 30.0)?,
        record(&mut corrected, &[0.6, 0.0].into(), 50.0)?,
    ];
    let disc = Portrait::on_manifold(
        game.manifold(),
        &[Bounds::new([[-1.1, 1.1]; 2])?],
        &names(1, "x₁,x₂"),
    )?
    .title("Minimise x₂ on a disc")
    .levels("cost", |x| x[0][1]);
    let disc = disc
        .trajectory("product of constraints", &stuck)
        .trajectory("corrected metric", &solved)
        .mark(&[0.0, -1.0].into(), Stability::Stable);
    let miss = |run| last(&curve(run, |x| sup_distance(&x[0], &[0.0, -1.0])));
    Drawn::new(
        2,
        [plane.into(), disc.into()],
        [
            claim("Projecting and then tempering leaves the simplex, by", stray(&failed), 0.1..),
            claim("Projecting in the metric stays on it, to", stray(&repaired), ..1e-9),
            claim(
                "The slide's product of constraints stops short of the minimum, by",
                miss(&stuck),
                0.59..,
            ),
            claim("The corrected metric reaches it, to", miss(&solved), ..1e-8),
        ],
    )
}
