//! Runs from many starts, their summary and their tables.

use gamedyn::analysis::Sampler;
use gamedyn::dynamics::{Basins, DynamicsError, Simulation};
use gamedyn::formats::{Cause, FormatError, tables};
use gamedyn::games::Names;
use gamedyn::plot::Portrait;
use gamedyn::{ConvexGame, Flow, Game, Layout, Profile};
use serde_json::json;

use super::{Job, MOST_NUMBERS, Simulate};
use crate::error::Error;
use crate::report::Report;
use crate::views::as_masses;
use crate::words::{rounded, shown};

/// The starts, and their lines if they came from a file.
pub struct Starts {
    pub profiles: Vec<Profile>,
    pub lines: Vec<usize>,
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
        let Some(count) = self.options.count_starts(game.layout())? else { return Ok(None) };
        let mut sampler = Sampler::new(game.sets(), self.options.seed);
        Ok(Some(Starts {
            profiles: (0..count).map(|_| sampler.sample()).collect(),
            lines: Vec::new(),
        }))
    }
}

impl Simulate {
    /// The number of random starts, if they are asked for and fit in memory.
    pub(super) fn count_starts(&self, layout: &Layout) -> Result<Option<usize>, Error> {
        let most = MOST_NUMBERS / (layout.dim() + 10);
        match self.random_starts {
            Some(count) if count > most => {
                Error::usage(format!("this game takes at most {most} random starts"))
            }
            count => Ok(count),
        }
    }

    /// Follows all starts, and draws the first of them in the portrait that `frame` gives.
    pub(super) fn run_ensemble(
        &self,
        simulation: &Simulation,
        flow: &(impl Flow + Clone + Sync),
        Starts { profiles, lines }: &Starts,
        names: &Names,
        frame: impl FnOnce() -> Result<Portrait, Error>,
        report: &mut Report,
    ) -> Result<(), Error> {
        let locate = |error| match (error, &self.starts) {
            (DynamicsError::Member { index, error }, Some(path)) => Error::from(FormatError {
                path: path.clone(),
                line: lines.get(index).copied(),
                cause: Cause::Malformed(error.to_string()),
            }),
            (error, _) => error.into(),
        };
        // With no tables to write, the basins are the only thing to show.
        let ends = if self.basins || self.out.is_none() {
            let basins = simulation.basins(flow, profiles).map_err(locate)?;
            self.describe_basins(&basins, profiles, names, report)?;
            basins.ends
        } else {
            simulation.ensemble(flow, profiles).map_err(locate)?
        };
        self.describe_ends(&ends, profiles, names, report)?;
        self.picture.save(report, || {
            let (simulation, mut flow) = (simulation.clone().samples(2001), flow.clone());
            let mut portrait = frame()?.speed(&mut flow);
            for start in profiles.iter().take(40) {
                portrait = portrait.trajectory("", &simulation.record(&mut flow, start)?);
            }
            Ok(vec![portrait.into()])
        })
    }

    fn describe_ends(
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

    fn describe_basins(
        &self,
        Basins { attractors, labels, ends, .. }: &Basins,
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
        Ok(tables::write_labeled_profiles(
            folder.join("basins.csv"),
            first.layout(),
            names,
            &["attractor"],
            rows,
        )?)
    }
}
