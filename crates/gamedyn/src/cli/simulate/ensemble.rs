//! Runs from many starts, their summary and their tables.

use gamedyn::analysis::Sampler;
use gamedyn::dynamics::{Basins, DynamicsError, Simulation};
use gamedyn::formats::{Cause, FormatError, tables};
use gamedyn::games::Names;
use gamedyn::plot::Portrait;
use gamedyn::{ConvexGame, Flow, Game, Profile};
use serde_json::json;

use super::{Job, MOST_NUMBERS, Simulate};
use crate::error::Error;
use crate::game::as_masses;
use crate::report::{Report, counted, rounded, shown};

/// The starts, and their lines if they came from a file.
pub struct Starts {
    profiles: Vec<Profile>,
    lines: Vec<usize>,
}

impl Job<'_> {
    pub(super) fn starts(&self) -> Result<Option<Starts>, Error> {
        let game = &self.game.game;
        if let Some(path) = &self.options.starts {
            let rows = tables::read_profiles(path, game.layout(), &self.game.names)?.into_iter();
            let (lines, profiles) =
                rows.map(|(line, profile)| (line, as_masses(profile, &self.game))).unzip();
            return Ok(Some(Starts { profiles, lines }));
        }
        let Some(count) = self.options.random_starts else { return Ok(None) };
        if count.saturating_mul(game.layout().dim() + 10) > MOST_NUMBERS {
            return Error::usage(format!(
                "this game takes at most {} random starts",
                MOST_NUMBERS / (game.layout().dim() + 10)
            ));
        }
        let mut sampler = Sampler::new(game.sets(), self.options.seed);
        Ok(Some(Starts {
            profiles: (0..count).map(|_| sampler.sample()).collect(),
            lines: Vec::new(),
        }))
    }

    pub(super) fn run_ensemble(
        &mut self,
        flow: &(impl Flow + Clone + Sync),
        Starts { profiles, lines }: &Starts,
    ) -> Result<(), Error> {
        let options = self.options;
        self.spinner.set_message(format!("following {}", counted(profiles.len(), "start")));
        let locate = |error| match (error, &options.starts) {
            (DynamicsError::Member { index, error }, Some(path)) => Error::from(FormatError {
                path: path.clone(),
                line: Some(lines[index]),
                cause: Cause::Malformed(error.to_string()),
            }),
            (error, _) => error.into(),
        };
        // With no tables to write, the basins are the only thing to show.
        let ends = if options.basins || options.out.is_none() {
            let basins = self.simulation.basins(flow, profiles).map_err(locate)?;
            options.describe_basins(&basins, profiles, &self.game.names, &mut self.report)?;
            basins.ends
        } else {
            self.simulation.ensemble(flow, profiles).map_err(locate)?
        };
        let frame = || Ok(Portrait::new(self.game.game.sets(), &self.game.names)?);
        options.draw_ensemble(frame, &mut flow.clone(), profiles, &mut self.report)?;
        options.describe_ends(&ends, profiles, &self.game.names, &mut self.report)
    }
}

impl Simulate {
    /// Draws the runs from the first of the `starts`.
    pub(super) fn draw_ensemble(
        &self,
        frame: impl FnOnce() -> Result<Portrait, Error>,
        flow: &mut impl Flow,
        starts: &[Profile],
        report: &mut Report,
    ) -> Result<(), Error> {
        self.picture.save(report, || {
            let (simulation, mut portrait) =
                (Simulation::until(self.time).samples(2001).tolerance(1e-7), frame()?.speed(flow));
            for start in starts.iter().take(40) {
                portrait = portrait.trajectory("", &simulation.record(flow, start)?);
            }
            Ok(vec![portrait.into()])
        })
    }

    pub(super) fn describe_ends(
        &self,
        ends: &[Profile],
        starts: &[Profile],
        names: &Names,
        report: &mut Report,
    ) -> Result<(), Error> {
        report.row("starts", format!("{}, each followed to time {}", starts.len(), self.time));
        report.field("time", self.time);
        report.field("starts", starts.len());
        report.field("ends", ends.len());
        if ends.len() < starts.len() {
            report.row("stopped", format!("early, with the ends of the first {}", ends.len()));
            report.fell_short = true;
        }
        let (Some(folder), Some(first)) = (&self.out, starts.first()) else { return Ok(()) };
        Ok(tables::write_profiles(folder.join("ends.csv"), first.layout(), names, ends)?)
    }

    pub(super) fn describe_basins(
        &self,
        Basins { attractors, labels, ends }: &Basins,
        starts: &[Profile],
        names: &Names,
        report: &mut Report,
    ) -> Result<(), Error> {
        const SHOWN: usize = 10;
        let percent =
            |count: usize| format!("{:>5}%", rounded(100.0 * count as f64 / ends.len() as f64, 3));
        let unsettled = labels.iter().filter(|label| label.is_none()).count();
        let elsewhere: usize =
            attractors.iter().skip(SHOWN).map(|attractor| attractor.starts).sum();
        let listed = attractors
            .iter()
            .take(SHOWN)
            .map(|each| format!("{} end at {}", percent(each.starts), shown(&each.profile, names)));
        let others = [(elsewhere, "end elsewhere"), (unsettled, "have not settled")]
            .into_iter()
            .filter(|&(count, _)| count > 0);
        report.rows(
            "basins",
            listed.chain(others.map(|(count, words)| format!("{} {words}", percent(count)))),
        );
        report.field(
            "attractors",
            Vec::from_iter(
                attractors
                    .iter()
                    .map(|each| json!({ "profile": each.profile, "starts": each.starts })),
            ),
        );
        report.field("unsettled", unsettled);
        let (Some(folder), Some(first)) = (&self.out, starts.first()) else { return Ok(()) };
        let rows = labels
            .iter()
            .map(|label| vec![label.map_or(String::new(), |index| (index + 1).to_string())])
            .zip(starts);
        Ok(tables::write_labelled_profiles(
            folder.join("basins.csv"),
            (first.layout(), names),
            &["attractor"],
            rows,
        )?)
    }
}
