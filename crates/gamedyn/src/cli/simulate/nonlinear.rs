//! The generalised replicator, from one start or from many.

use gamedyn::dynamics::GeneralizedReplicator;
use gamedyn::formats::{Nonlinear, tables};
use gamedyn::plot::Chart;
use gamedyn::solvers::nonlinear::examine;
use gamedyn::{Game, Profile};

use super::single::SETTLED;
use super::{MOST_NUMBERS, Simulate};
use crate::error::Error;
use crate::report::{Report, rounded, shown};
use crate::{nonlinear, progress};

impl Simulate {
    pub(super) fn on_manifolds(
        &self,
        file: &Nonlinear,
        mut report: Report,
    ) -> Result<Report, Error> {
        let (game, simulation) = (&file.game, self.simulation()?);
        let rates = self.dynamics.plain_rates()?.iter().copied();
        let mut flow =
            GeneralizedReplicator::new(game.clone(), game.manifold())?.with_rates(rates)?;
        progress::prepare(self.out.as_deref())?;
        let given = self.start.as_ref().or(file.start.as_ref());
        let start = game.interior(given, self.seed)?;
        if let Some(starts) = self.starts_on_manifolds(file, &start)? {
            let basins = simulation.basins(&flow, &starts)?;
            self.draw_ensemble(|| nonlinear::frame(file), &mut flow, &starts, &mut report)?;
            self.describe_basins(&basins, &starts, &file.names, &mut report)?;
            self.describe_ends(&basins.ends, &starts, &file.names, &mut report)?;
            return Ok(report);
        }
        let is_moved =
            given.is_some_and(|given| gamedyn::distance(given.flat(), start.flat()) > 1e-9);
        let note = if is_moved { ", since the one given is not strictly feasible" } else { "" };
        report.row("start", format!("{}{note}", shown(&start, &file.names)));
        report.record("start", &start);
        let (end, trajectory) =
            self.follow(&simulation, &mut flow, &start, &progress::spinner())?;
        self.describe_time(&end, &mut report);
        let point = examine(game, &end.profile, SETTLED)?;
        report.row("gap", rounded(point.gap, 2));
        nonlinear::describe(file, "end", &point, &mut report);
        report.record(
            "log_slacks",
            Vec::from_iter(
                game.constraints().ranges().map(|own| &flow.log_slacks(&end.state)[own]),
            ),
        );
        self.picture.save(&mut report, || {
            let portrait = nonlinear::frame(file)
                .ok()
                .map(|portrait| portrait.speed(&mut flow).trajectory("", &trajectory).into());
            Ok(portrait
                .into_iter()
                .chain([Chart::of_trajectory("", &trajectory, &file.names).into()])
                .collect())
        })?;
        if let Some(folder) = &self.out {
            tables::write_trajectory(folder.join("trajectory.csv"), &file.names, &trajectory)?;
            report.row("tables", folder.display());
        }
        Ok(report)
    }

    /// The starts of an ensemble, if one is asked for, each made strictly feasible.
    fn starts_on_manifolds(
        &self,
        file: &Nonlinear,
        center: &Profile,
    ) -> Result<Option<Vec<Profile>>, Error> {
        let layout = file.game.layout();
        let starts: Vec<Profile> = match (&self.starts, self.random_starts) {
            (Some(path), _) => tables::read_profiles(path, layout, &file.names)?
                .into_iter()
                .map(|(_, start)| start)
                .collect(),
            (_, Some(count)) if count.saturating_mul(layout.dim() + 10) > MOST_NUMBERS => {
                return Error::usage("that is too many random starts");
            }
            (_, Some(count)) => {
                (0..count as u64).map(|index| file.game.scatter(center, self.seed, index)).collect()
            }
            _ => return Ok(None),
        };
        Ok(Some(
            starts
                .iter()
                .map(|start| file.game.interior(Some(start), self.seed))
                .collect::<Result<_, _>>()?,
        ))
    }
}
