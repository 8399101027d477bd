//! `gamedyn solve` on a game on manifolds.

use gamedyn::formats::Nonlinear;
use gamedyn::plot::Chart;
use gamedyn::solvers::nonlinear::NonlinearSolver;
use gamedyn::{Game, Status};

use super::Job;
use super::games::{GameGoal, Kind};
use crate::error::Error;
use crate::nonlinear::{STARTS, describe, describe_all, frame, mark, write};

impl GameGoal {
    pub(super) fn on_manifolds(&self, file: &Nonlinear, job: &mut Job) -> Result<(), Error> {
        job.method::<()>(&[])?;
        if self.concept != Kind::Nash {
            return Error::usage("--concept needs a finite game");
        }
        let solver =
            NonlinearSolver::new().stopping(job.stopping.clone()).seed(self.seed.unwrap_or(0));
        let solver = self
            .start
            .iter()
            .chain(&file.start)
            .take(1)
            .cloned()
            .fold(solver, NonlinearSolver::start_at);
        let starts = self.random_starts.map(|count| count as usize).or(self.all.then_some(STARTS));
        let found = match starts {
            Some(starts) => solver.equilibria(&file.game, starts)?,
            None => vec![(solver.equilibrium(&file.game)?, 1)],
        };
        let first = &found[0].0;
        job.ended(
            "equilibrium",
            first.status,
            first.point.gap,
            (first.iterations, "step"),
            first.seconds,
        );
        if first.status == Status::Stalled {
            job.report.row("", match first.point.gap {
                _ if file.game.has_jumps() => "it did not converge: `abs`, `min` or `max` has a kink, which a variable with two constraints can replace",
                gap if gap <= job.stopping.gap => "it did not converge: the gap is small, but the steps do not die out or a player can still gain; there may be no equilibrium, or the best point may lie at infinity",
                _ => "it did not converge: play may cycle, or no finite multipliers may exist here",
            });
        }
        describe(file, "profile", &first.point, &mut job.report);
        if starts.is_some() && first.status == Status::Converged {
            describe_all(file, &found, &mut job.report);
        }
        job.options.picture.save(&mut job.report, || {
            let portrait = frame(file).ok().map(|empty| mark(empty, &found));
            let chart = Chart::new("Equilibrium", "", "value")
                .categories(file.names.strategies.concat())
                .bars("", first.point.profile.flat().to_vec());
            Ok(portrait.map(Into::into).into_iter().chain([chart.into()]).collect())
        })?;
        let points = Vec::from_iter(found.iter().map(|(solution, _)| &solution.point));
        job.options.out.iter().try_for_each(|folder| write(file, &points, folder))
    }
}
