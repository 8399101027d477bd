//! Lyapunov functions in dissipative games.

use gamedyn::analysis::weighted_divergence;
use gamedyn::dynamics::ScoreFlow;
use gamedyn::games::classics::{matching_pennies, rock_paper_scissors};
use gamedyn::plot::Chart;

use super::runs::{curve, last, profile, record, swings};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let mut cycles = Vec::new();
    for win in [1.0, 1.2, 2.0] {
        let mut flow = ScoreFlow::replicator(rock_paper_scissors(win, 1.0)?)?;
        let run = record(&mut flow, &[0.5, 0.3, 0.2].into(), 40.0)?;
        cycles.push(curve(&run, |x| {
            weighted_divergence(flow.regularizers(), &[1.0], &[1.0 / 3.0; 3].into(), x)
                .unwrap_or(f64::NAN)
        }));
    }
    let mut flow = ScoreFlow::replicator(matching_pennies()?)?.with_rates([1.0, 5.0])?;
    let run = record(&mut flow, &profile(&[[0.7, 0.3], [0.5, 0.5]]), 8.0)?;
    let [weighted, plain] = [[1.0, 5.0], [1.0; 2]].map(|rates| {
        curve(&run, |x| {
            weighted_divergence(flow.regularizers(), &rates, &profile(&[[0.5; 2]; 2]), x)
                .unwrap_or(f64::NAN)
        })
    });
    let claims = [
        claim(
            "The divergence from equilibrium never rises; its largest rise is",
            cycles.iter().map(|each| swings(each)[0]).fold(0.0, f64::max),
            ..1e-9,
        ),
        claim(
            "It need not fall: with equal stakes it stays at",
            last(&cycles[0]),
            0.07023..0.07025,
        ),
        claim(
            "With unequal rates, the sum weighted by 1/η rises by only",
            swings(&weighted)[0],
            ..1e-9,
        ),
        claim("The plain sum is no Lyapunov function; it rises by", swings(&plain)[0], 0.1..),
    ];
    let first = Chart::new("Rock-paper-scissors, losing 1", "time", "divergence from the centre");
    let first = ["win 1", "win 1.2", "win 2"]
        .into_iter()
        .zip(cycles)
        .fold(first, |chart, (name, curve)| chart.line(name, curve));
    let second = Chart::new("Matching pennies at rates 1 and 5", "time", "sum of divergences")
        .line("weighted by 1/η", weighted)
        .line("plain", plain);
    Drawn::new(2, [first.into(), second.into()], claims)
}
