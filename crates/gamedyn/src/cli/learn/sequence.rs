//! `gamedyn learn --payoffs`: one learner against a file.

use std::cell::RefCell;
use std::path::Path;

use gamedyn::analysis::Regret;
use gamedyn::formats::tables::PayoffRows;
use gamedyn::games::{Names, Process};
use gamedyn::geometry::{Set, Simplex};
use gamedyn::vector::extremes;

use super::Job;
use super::ledger::Ledger;
use super::line_up::Setting;
use crate::error::Error;
use crate::words::counted;

/// A file of payoffs, which is read once more for each thing that a learner must know beforehand.
struct Preview<'a>(&'a Path);

impl Preview<'_> {
    fn fold<T>(&self, mut state: T, step: impl Fn(T, &[f64]) -> T) -> Result<T, Error> {
        let mut rows = PayoffRows::open(self.0)?;
        while let Some(payoffs) = rows.next_round()? {
            state = step(state, payoffs);
        }
        Ok(state)
    }
}

impl Setting for Preview<'_> {
    fn rounds(&mut self) -> Result<u64, Error> {
        self.fold(0, |rounds, _| rounds + 1)
    }

    fn range(&mut self, _player: usize) -> Result<[f64; 2], Error> {
        self.fold([f64::INFINITY, f64::NEG_INFINITY], |[least, most], payoffs| {
            let [low, high] = extremes(payoffs);
            [least.min(low), most.max(high)]
        })
    }
}

pub(super) fn run(path: &Path, job: &mut Job) -> Result<(), Error> {
    let (options, mut rows) = (job.options, PayoffRows::open(path)?);
    let set = Set::from(Simplex::new(rows.actions(), 1.0)?);
    let names = Names { strategies: vec![rows.names().to_vec()], ..Names::default() };
    job.report.row("payoffs", format!("{}: {}", path.display(), counted(rows.actions(), "action")));
    let learners = options.line_up.learners(
        std::slice::from_ref(&set),
        options.line_up.start.as_ref(),
        &mut Preview(path),
    )?;
    let row = RefCell::new(vec![0.0; rows.actions()]);
    let game =
        Process::new(set.clone(), |_, payoffs: &mut [f64]| payoffs.copy_from_slice(&row.borrow()));
    let last = options.rounds.unwrap_or(u64::MAX);
    job.play(game, learners, Ledger::separate(vec![Regret::new(set)]), &names, |played| {
        let next = if played < last { rows.next_round()? } else { None };
        Ok(next.map(|payoffs| row.borrow_mut().copy_from_slice(payoffs)).is_some())
    })?;
    Ok(())
}
