//! The generalised replicator, from one start or from many.

use gamedyn::dynamics::{GeneralizedReplicator, Simulation};
use gamedyn::formats::{Nonlinear, tables};
use gamedyn::plot::Chart;
use gamedyn::solvers::nonlinear::examine;
use gamedyn::{Game, Profile};

use super::Simulate;
use super::ensemble::Starts;
use super::single::{SETTLED, panels};
use crate::error::Error;
use crate::report::Report;
use crate::words::{rounded, shown};
use crate::{nonlinear, progress};

impl Simulate {
    pub(super) fn on_manifolds(
        &self,
        file: &Nonlinear,
        simulation: Simulation,
        mut report: Report,
    ) -> Result<Report, Error> {
        let game = &file.game;
        let rates = self.dynamics.plain_rates()?.iter().copied();
        let mut flow =
            GeneralizedReplicator::new(game.clone(), game.manifold())?.with_rates(rates)?;

        let given = self.start.as_ref().or(file.start.as_ref());
        let start = game.interior(given, self.seed)?;
        if let Some(starts) = self.starts_on_manifolds(file, &start)? {
            let ensemble = Starts { profiles: starts, lines: Vec::new() };
            self.run_ensemble(
                &simulation,
                &flow,
                &ensemble,
                &file.names,
                || nonlinear::frame(file),
                &mut report,
            )?;
            return Ok(report);
        }
        let is_moved = given
            .is_some_and(|given| gamedyn::vector::sup_distance(given.flat(), start.flat()) > 1e-9);
        let note = if is_moved { ", since the one given is not strictly feasible" } else { "" };
        report.row("start", format!("{}{note}", shown(&start, &file.names)));
        report.field("start", &start);
        let (end, trajectory) =
            self.follow(&simulation, &mut flow, &start, &progress::spinner())?;
        self.describe_time(&end, &mut report);
        let point = examine(game, &end.profile, SETTLED)?;
        report.row("gap", rounded(point.gap, 2));
        nonlinear::describe(file, "end", &point, &mut report);
        report.field(
            "log_slacks",
            Vec::from_iter(
                game.constraints().ranges().map(|own| &flow.log_slacks(&end.state)[own]),
            ),
        );
        self.picture.save(&mut report, || {
            let chart = Chart::of_trajectory("", &trajectory, &file.names);
            Ok(panels(nonlinear::frame(file).ok(), &mut flow, &trajectory, chart))
        })?;
        if let Some(folder) = &self.out {
            tables::write_trajectory(folder.join("trajectory.csv"), &file.names, &trajectory)?;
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
        let starts: Vec<Profile> = match (&self.starts, self.count_starts(layout)?) {
            (Some(path), _) => tables::read_profiles(path, layout, &file.names)?
                .into_iter()
                .map(|(_, start)| start)
                .collect(),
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
