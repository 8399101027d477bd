//! One run, its summary and its tables.

use gamedyn::analysis::{self, Convergence};
use gamedyn::dynamics::{Ending, RunEnd, ScoreFlow, Simulation};
use gamedyn::formats::tables;
use gamedyn::games::AnyGame;
use gamedyn::plot::{Chart, Panel, Portrait};
use gamedyn::vector::sup_distance;
use gamedyn::{ConvexGame, Flow, Game, Profile, Regularizer, Trajectory};

use indicatif::ProgressBar;

use super::{Job, MOST_NUMBERS, Simulate};
use crate::dynamics::Traits;
use crate::error::Error;
use crate::report::Report;
use crate::roads::write_links;
use crate::views::{as_masses, usual_regularizers};
use crate::wireless::{allocation, strategy_names};
use crate::words::{counted, rounded, shown};

/// A gap this small is called an equilibrium. An integration cannot be trusted much further.
pub(super) const SETTLED: f64 = 1e-7;

impl Simulate {
    /// One run, with its samples if they are wanted or few.
    pub(super) fn follow(
        &self,
        simulation: &Simulation,
        flow: &mut impl Flow,
        start: &Profile,
        spinner: &ProgressBar,
    ) -> Result<(RunEnd, Trajectory), Error> {
        let (has_room, is_wanted) = (
            start.flat().len().saturating_mul(self.samples as usize) <= MOST_NUMBERS,
            self.out.is_some() || self.picture.plot.is_some(),
        );
        if is_wanted && !has_room {
            return Error::usage(format!(
                "a trajectory holds at most {MOST_NUMBERS} numbers; lower --samples"
            ));
        }
        let mut trajectory = Trajectory::default();
        let end = simulation.observe(flow, start, |sample| {
            if !spinner.is_hidden() {
                spinner.set_message(format!("time {} of {}", rounded(sample.time, 4), self.time));
            }
            if is_wanted || (has_room && self.samples <= 1000) {
                trajectory.push(sample.time, sample.profile.clone());
            }
        })?;
        Ok((end, trajectory))
    }

    pub(super) fn describe_time(&self, end: &RunEnd, report: &mut Report) {
        report.fell_short = end.ending == Ending::Limit;
        let stopped = if report.fell_short {
            format!(" of {}: stopped early", self.time)
        } else {
            String::new()
        };
        report.row(
            "time",
            format!(
                "{}{stopped}, in {}",
                rounded(end.time, 10),
                counted(end.effort.steps as usize, "step")
            ),
        );
        report.field("time", end.time);
        report.field("steps", end.effort.steps);
    }
}

impl Job<'_> {
    pub(super) fn run_single<F: Flow>(
        &mut self,
        mut flow: F,
        traits: Traits<F>,
    ) -> Result<(), Error> {
        let options = self.options;
        let game = &self.game.game;
        let start = match options.start.clone().or(self.game.start.clone()) {
            Some(start) => as_masses(start, &self.game),
            None => ScoreFlow::new(game.clone(), usual_regularizers(game))?.center(),
        };
        let (end, trajectory) =
            options.follow(&self.simulation, &mut flow, &start, &self.spinner)?;
        self.describe(&start, &end, &trajectory)?;
        if self.game.game.has_jumps() && options.step.is_none() {
            self.report.row(
                "steps",
                "are at least 1e-4, since a payoff has a kink; the path is right to about that",
            );
        }
        if traits.keeps_faces && self.is_on_boundary(&start) {
            self.report.row("boundary", "the run stays on the face where it starts: this dynamic never revives an unused strategy");
        }
        if let Some(log_profile) = traits.log_profile {
            self.report.field("log_profile", log_profile(&flow, end.time, &end.state));
        }
        self.compare_with_solver(&end.profile)?;
        options.picture.save(&mut self.report, || {
            let (game, mut shown) = (&self.game.game, Trajectory::default());
            trajectory
                .samples()
                .iter()
                .for_each(|(time, profile)| shown.push(*time, allocation(game, profile)));
            let names = strategy_names(&self.game);
            let chart = Chart::of_trajectory("", &shown, &names);
            Ok(panels(Portrait::new(game.sets(), &names).ok(), &mut flow, &trajectory, chart))
        })?;
        crate::wireless::describe(
            &mut self.game,
            &end.profile,
            &mut self.report,
            options.out.as_deref(),
        )?;
        Ok(options.out.iter().try_for_each(|folder| {
            tables::write_trajectory(folder.join("trajectory.csv"), &self.game.names, &trajectory)
        })?)
    }

    fn is_on_boundary(&self, profile: &Profile) -> bool {
        self.game.game.sets().iter().zip(profile.strategies()).any(|(set, strategy)| {
            let mut scores = strategy.to_vec();
            set.usual_regularizer().score(strategy, &mut scores);
            scores.iter().any(|score| score.is_infinite())
        })
    }

    fn describe(
        &mut self,
        start: &Profile,
        end: &RunEnd,
        trajectory: &Trajectory,
    ) -> Result<(), Error> {
        let certificate =
            analysis::certify(&mut self.game.game, &end.profile, Some(start), SETTLED)?;
        let gap = certificate.gap;
        let names = &self.game.names;
        self.report.row("start", shown(start, names));
        self.options.describe_time(end, &mut self.report);
        self.report.row("end", shown(&end.profile, names));
        self.report.row("gap", format!("{}: {}", rounded(gap, 2), certificate.standing));
        if certificate.standing.is_equilibrium() {
            self.describe_convergence(&end.profile, trajectory);
        }

        self.report.field("profile", &end.profile);
        self.report.field("gap", gap);
        self.report.field("standing", certificate.standing);

        Ok(())
    }

    /// The end stands in for the limit, which it can only do for the first half of the run.
    fn describe_convergence(&mut self, end: &Profile, trajectory: &Trajectory) {
        let regularizers = usual_regularizers(&self.game.game);
        let half = &trajectory.samples()[..trajectory.samples().len() / 2];
        let divergence = |(time, profile): &(f64, Profile)| {
            Some((*time, analysis::weighted_divergence(&regularizers, &[1.0], end, profile).ok()?))
        };
        if let Some(Convergence::Exponential { rate, .. }) =
            Convergence::fit(&Vec::from_iter(half.iter().filter_map(divergence)))
        {
            self.report.row(
                "approach",
                format!("the divergence from the end falls like exp(-{} t)", rounded(rate, 2)),
            );
        }
    }

    fn compare_with_solver(&mut self, end: &Profile) -> Result<(), Error> {
        let (AnyGame::Routes(game), Some(equilibrium)) = (&self.game.game, &self.equilibrium)
        else {
            return Ok(());
        };
        let (whole, flows) = (game.whole(), game.link_flows(end)?);
        let (potential, apart) =
            (whole.potential(&flows)?, sup_distance(&whole.loads(&flows)?, &equilibrium.loads));
        self.report.row(
            "potential",
            format!(
                "{} (equilibrium: {})",
                rounded(potential, 10),
                rounded(equilibrium.potential, 10)
            ),
        );
        self.report.row("link loads", format!("within {} of the equilibrium's", rounded(apart, 2)));
        self.report.field("potential", potential);
        self.report.field("total_cost", whole.total_cost(&flows)?);
        let Some(folder) = &self.options.out else { return Ok(()) };
        tables::write_routes(folder.join("paths.csv"), game.routes(end)?)?;
        write_links(folder, whole, &flows, false)
    }
}

/// The run in its portrait, if the game has one, and then its `chart` over time.
pub(super) fn panels(
    empty: Option<Portrait>,
    flow: &mut impl Flow,
    trajectory: &Trajectory,
    chart: Chart,
) -> Vec<Panel> {
    let portrait = empty.map(|portrait| portrait.speed(flow).trajectory("", trajectory).into());
    portrait.into_iter().chain([chart.into()]).collect()
}
