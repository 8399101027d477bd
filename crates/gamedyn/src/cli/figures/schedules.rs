//! The three schedules for the rate η.

use gamedyn::dynamics::learners::Schedule;
use gamedyn::plot::Chart;

use super::regret::against_opponent;

use super::runs::{last, tightness};
use super::{Drawn, claim};
use crate::error::Error;

pub fn draw() -> Result<Drawn, Error> {
    let mut chart =
        Chart::new("Regret, and its bound (dashed)", "round", "regret per round").log_x().log_y();
    let (mut ends, mut tightest) = (Vec::new(), 0.0f64);
    for (name, initial, decay) in
        [("η = 1/√k", 1.0, 0.5), ("η = 1", 1.0, 0.0), ("η = 1/(kε), ε = 0.05", 20.0, 1.0)]
    {
        let [regret, bound] = against_opponent(Schedule::Power { initial, decay }, 1 << 17)?;
        ends.push([last(&regret), last(&bound)]);
        tightest = tightest.max(tightness(&regret, &bound));
        chart = chart.line(name, regret).dashed("", bound);
    }
    Drawn::new(
        1,
        [chart.into()],
        [
            claim("Each schedule keeps its bound; the largest share of it is", tightest, ..1.0),
            claim("With η = 1/√k regret per round vanishes; it ends at", ends[0][0], ..0.005),
            claim("With η = 1 it does not; it ends at", ends[1][0], 0.3..),
            claim(
                "With η = 1/(kε) its bound tends to ε ln K; their ratio is",
                ends[2][1] / (0.05 * 2f64.ln()),
                1.0..1.05,
            ),
        ],
    )
}
