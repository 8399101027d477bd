//! The divergence from the limit falls exponentially, but not in Pigou's network.

use gamedyn::analysis::{Convergence, weighted_divergence};
use gamedyn::dynamics::ScoreFlow;
use gamedyn::games::ClosureGame;
use gamedyn::games::wireless::PowerGame;
use gamedyn::geometry::{Set, Simplex};
use gamedyn::plot::Chart;
use gamedyn::solvers::wireless::WirelessSolver;
use gamedyn::{ConvexGame, Profile};

use super::runs::{Curve, curve, record};
use super::{Drawn, claim};
use crate::error::Error;

fn divergence(
    game: impl ConvexGame<Set = Set>,
    limit: &Profile,
    time: f64,
) -> Result<Curve, Error> {
    let mut flow = ScoreFlow::replicator(game)?;
    let start = flow.center();
    let run = record(&mut flow, &start, time)?;
    let curve = curve(&run, |profile| {
        weighted_divergence(flow.regularizers(), &[1.0], limit, profile).unwrap_or(f64::NAN)
    });
    Ok(curve.into_iter().take_while(|point| point[1] > 1e-12).collect())
}

pub fn draw() -> Result<Drawn, Error> {
    let power = PowerGame::new([[2.0, 1.0, 0.4], [0.5, 1.5, 1.2]], &[2.0, 1.0], &[1.0; 3])?;
    let simplex = Simplex::new(2, 1.0)?;
    let roads = |toll: f64| {
        ClosureGame::population([simplex], move |x: &[f64], payoffs: &mut [f64]| {
            payoffs.copy_from_slice(&[-x[0], -toll])
        })
    };
    let curves = [
        (
            "power game",
            divergence(power.clone(), &WirelessSolver::new().equilibrium(&power)?.profile, 250.0)?,
        ),
        ("costs x and 1.2", divergence(roads(1.2), &[1.0, 0.0].into(), 250.0)?),
        ("Pigou: x and 1", divergence(roads(1.0), &[1.0, 0.0].into(), 250.0)?),
    ];
    let laws = curves.each_ref().map(|(_, curve)| {
        Convergence::fit(&Vec::from_iter(curve.iter().map(|&[time, value]| (time, value))))
    });
    let rate =
        |law| if let Some(Convergence::Exponential { rate, .. }) = law { rate } else { f64::NAN };
    let exponent =
        if let Some(Convergence::Power { exponent, .. }) = laws[2] { exponent } else { f64::NAN };
    let time_to = |curve: &Curve, level: f64| {
        curve.iter().find(|point| point[1] <= level).map_or(f64::NAN, |point| point[0])
    };
    let claims = [
        claim(
            "In the power game the divergence falls exponentially, at the rate",
            rate(laws[0]),
            0.01..,
        ),
        claim(
            "So it does on roads where the unused one is strictly worse, at the rate",
            rate(laws[1]),
            0.19..0.21,
        ),
        claim(
            "The time to ε grows like ln(1/ε): reaching 1e-10 takes this many times as long as 1e-5",
            time_to(&curves[1].1, 1e-10) / time_to(&curves[1].1, 1e-5),
            1.9..2.3,
        ),
        claim(
            "The slide's theorem fails in Pigou's network, where it falls like 1/t to the power",
            exponent,
            0.9..1.1,
        ),
    ];
    let (mut falls, mut times) = (
        Chart::new("Divergence from the limit", "time", "divergence").log_y(),
        Chart::new("Time to reach ε", "1/ε", "time").log_x(),
    );
    for (name, curve) in curves {
        times = times.line(name, curve.iter().map(|&[time, value]| [1.0 / value, time]));
        falls = falls.line(name, curve);
    }
    Drawn::new(2, [falls.into(), times.into()], claims)
}
