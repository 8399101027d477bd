//! The replicator against any payoffs is the logit of their integral.

use gamedyn::dynamics::rules::Gradient;
use gamedyn::dynamics::{DirectFlow, Simulation};
use gamedyn::games::Process;
use gamedyn::geometry::{Entropy, Hessian, Simplex};
use gamedyn::plot::Chart;
use gamedyn::vector::sup_norm;

use super::runs::curve;
use super::{Drawn, claim};
use crate::error::Error;

fn payoffs(time: f64) -> [f64; 3] {
    [time.sin(), if time < 8.0 { 0.3 } else { -0.4 }, time / 20.0 - 0.3]
}

fn logit_of_integral(time: f64) -> [f64; 3] {
    let weights = [
        1.0 - time.cos(),
        0.3 * time - 0.7 * (time - 8.0).max(0.0),
        time * time / 40.0 - 0.3 * time,
    ]
    .map(f64::exp);
    weights.map(|weight| weight / weights.iter().sum::<f64>())
}

pub fn draw() -> Result<Drawn, Error> {
    let simplex = Simplex::new(3, 1.0)?;
    let game =
        Process::new(simplex, |time, values: &mut [f64]| values.copy_from_slice(&payoffs(time)));
    // The differential equation in the shares, not the scores that would make the claim trivial.
    let mut flow = DirectFlow::new(game, [Gradient(Hessian(Entropy::new(simplex)?))])?;
    let run = Simulation::until(20.0)
        .samples(801)
        .tolerance(1e-11)
        .break_points([8.0])
        .record(&mut flow, &[1.0 / 3.0; 3].into())?;
    let (mut given, mut shares) = (
        Chart::new("Payoffs, with a jump", "time", "payoff U"),
        Chart::new("Replicator (lines), logit of ∫U (dots)", "time", "share"),
    );
    for (index, name) in ["first", "second", "third"].into_iter().enumerate() {
        given =
            given.line(name, run.samples().iter().map(|&(time, _)| [time, payoffs(time)[index]]));
        shares = shares
            .line(name, curve(&run, |x| x[0][index]))
            .dots("", (0..=20).map(f64::from).map(|time| [time, logit_of_integral(time)[index]]));
    }
    let apart = sup_norm(
        run.samples()
            .iter()
            .map(|(time, x)| gamedyn::vector::sup_distance(&x[0], &logit_of_integral(*time))),
    );
    Drawn::new(
        2,
        [given.into(), shares.into()],
        [claim(
            "The unilateral replicator is the logit of the integral; they differ by",
            apart,
            ..1e-8,
        )],
    )
}
