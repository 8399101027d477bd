//! The regret of exponential weights, in continuous and in discrete time, against its bounds.

use gamedyn::Learner;
use gamedyn::analysis::{Regret, WithRegret};
use gamedyn::dynamics::learners::{MirrorDescent, Schedule};
use gamedyn::dynamics::{ScoreFlow, Simulation};
use gamedyn::games::Process;
use gamedyn::geometry::Simplex;
use gamedyn::plot::Chart;

use super::runs::{Curve, is_marked, last, tightness};
use super::{Drawn, claim};
use crate::error::Error;

/// The regret and its bound, per round, against an opponent who punishes the likelier of two actions.
pub fn against_opponent(schedule: Schedule, rounds: u64) -> Result<[Curve; 2], Error> {
    let (mut learner, mut regret) = (
        MirrorDescent::exponential_weights(2)?.with_schedule(schedule)?,
        Regret::new(Simplex::new(2, 1.0)?),
    );
    let mut curves = [Vec::new(), Vec::new()];
    for round in 1..=rounds {
        let payoffs = if learner.action()[0] >= 0.5 { [-1.0, 1.0] } else { [1.0, -1.0] };
        regret.observe(learner.action(), &payoffs)?;
        learner.observe(&payoffs)?;
        if is_marked(round) && round % 2 == 0 {
            let totals =
                [regret.external(), learner.regret_bound().map_or(f64::NAN, |bound| bound.total)];
            curves
                .iter_mut()
                .zip(totals)
                .for_each(|(curve, total)| curve.push([round as f64, total / round as f64]));
        }
    }
    Ok(curves)
}

pub fn draw() -> Result<Drawn, Error> {
    let game = Process::new(Simplex::new(3, 1.0)?, |time: f64, payoffs: &mut [f64]| {
        payoffs.copy_from_slice(&[time.sin(), 0.1, (0.6 * time).cos()])
    });
    let (mut continuous, mut tightest) =
        (Chart::new("Continuous time, and ln K / η", "time", "regret"), 0.0f64);
    for rate in [0.5, 1.0, 2.0] {
        let flow = ScoreFlow::replicator(game.clone())?.with_rates([rate])?;
        let (bound, start, mut states) = (flow.regret_bounds(0.0)[0], flow.center(), Vec::new());
        let mut flow = WithRegret::new(flow, game.clone())?;
        Simulation::until(100.0).samples(801).observe(&mut flow, &start, |sample| {
            states.push((sample.time, sample.state.to_vec()))
        })?;
        let regrets = Vec::from_iter(
            states.iter().filter_map(|(time, state)| Some([*time, flow.regrets(state)?[0]])),
        );
        tightest = regrets.iter().fold(tightest, |most, point| most.max(point[1] / bound));
        continuous = continuous
            .line(&format!("η = {rate}"), regrets)
            .dashed("", [[0.0, bound], [100.0, bound]]);
    }
    let [regret, bound] = against_opponent(Schedule::Anytime, 1 << 17)?;
    let claims = [
        claim(
            "In continuous time regret stays below ln K / η, and reaches this share of it",
            tightest,
            0.9..1.0 + 1e-7,
        ),
        claim(
            "In rounds it stays below its bound, and reaches this share of it",
            tightness(&regret, &bound),
            0.25..1.0,
        ),
        claim(
            "Regret per round falls like 1/√n; √n times it is",
            last(&regret) * 2f64.powf(8.5),
            0.1..2.0,
        ),
    ];
    let discrete = Chart::new("Discrete time, against an opponent", "round", "regret per round")
        .log_x()
        .log_y()
        .line("regret", regret)
        .dashed("bound", bound);
    Drawn::new(2, [continuous.into(), discrete.into()], claims)
}
