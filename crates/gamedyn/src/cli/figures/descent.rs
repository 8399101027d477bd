//! Gradient projection, and greedy, lazy and cumulative mirror descent.

use gamedyn::Profile;
use gamedyn::dynamics::learners::{MirrorDescent, Schedule, Update};
use gamedyn::games::{FormulaGame, Names};
use gamedyn::geometry::{Family, Simplex};
use gamedyn::plot::{Chart, Portrait};
use gamedyn::solvers::convex::Descent;
use gamedyn::vector::sup_distance;

use super::runs::tightness;
use super::{Drawn, claim};
use crate::error::Error;

const TARGET: [f64; 3] = [0.1, 0.55, 0.35];
const WEIGHTS: [f64; 3] = [1.0, 4.0, 0.5];

fn cost(x: &[f64]) -> f64 {
    (0..3).map(|index| WEIGHTS[index] * (x[index] - TARGET[index]).powi(2)).sum()
}

pub fn draw() -> Result<Drawn, Error> {
    let simplex = Simplex::new(3, 1.0)?;
    let mut game = FormulaGame::minimization(simplex, |x| {
        (0..3).map(|index| WEIGHTS[index] * (x[index] - TARGET[index]).pow(2.0)).sum()
    })?;
    let mut portrait = Portrait::new(&[simplex.into()], &Names::default())?
        .title("The first steps, at the rate 0.4/√k")
        .levels("cost", |x| cost(&x[0]));
    let mut chart =
        Chart::new("The average, and its bound (dashed)", "step", "cost above the least")
            .log_x()
            .log_y();
    let (mut tightest, mut paths) = (0.0f64, Vec::new());
    let methods = [
        ("projection", Family::Euclidean, Update::Greedy),
        ("lazy, Euclidean", Family::Euclidean, Update::Lazy),
        ("greedy = lazy, entropy", Family::Entropy, Update::Greedy),
        ("cumulative, entropy", Family::Entropy, Update::Cumulative),
        ("", Family::Entropy, Update::Lazy),
    ];
    for (name, family, update) in methods {
        let learner = MirrorDescent::new(family.on(simplex)?)
            .with_update(update)
            .with_schedule(Schedule::Power { initial: 0.4, decay: 0.5 })?;
        let (start, mut ends) = ([0.8, 0.05, 0.15], Vec::new());
        for steps in (1..=32).chain((0..28).map(|power| (40.0 * 1.25f64.powi(power)) as u64)) {
            ends.push(Descent::new(steps).run(&mut game, learner.clone().start_at(&start)?)?);
        }
        let excess =
            Vec::from_iter(ends.iter().map(|end| [end.iterations as f64, cost(&end.average)]));
        let bound = Vec::from_iter(ends.iter().map(|end| {
            [end.iterations as f64, end.bound.filter(|&bound| bound > 0.0).unwrap_or(f64::NAN)]
        }));
        tightest = tightest.max(tightness(&excess, &bound));
        paths.push(ends[7].last.clone());
        if !name.is_empty() {
            let points = ends.iter().map(|end| Profile::from(vec![end.last.clone()]));
            (portrait, chart) = (
                portrait.path(name, std::iter::once(start.into()).chain(points)),
                chart.line(name, excess).dashed("", bound),
            );
        }
    }
    Drawn::new(
        2,
        [portrait.into(), chart.into()],
        [
            claim(
                "The averaged point keeps its bound; the largest share of it is",
                tightest,
                ..1.0,
            ),
            claim(
                "With entropy, greedy and lazy steps are the same; they differ by",
                sup_distance(&paths[2], &paths[4]),
                ..1e-12,
            ),
            claim(
                "With projections they part at the boundary; they differ by",
                sup_distance(&paths[0], &paths[1]),
                1e-4..,
            ),
        ],
    )
}
