//! The regrets of a run, beside their bounds.

use std::path::Path;

use gamedyn::analysis::sampling_allowance;
use gamedyn::dynamics::learners::AnyLearner;
use gamedyn::formats::tables;
use gamedyn::games::Names;
use gamedyn::plot::{Chart, Panel};
use gamedyn::{Learner, RegretKind};

use crate::error::Error;
use crate::report::Report;
use crate::words::rounded;

/// One player's regrets and their bound, each per round. What does not exist is NaN.
#[derive(Clone, Copy)]
pub struct Standing {
    pub external: f64,
    pub internal: f64,
    pub bound: f64,
    kind: Option<RegretKind>,
    caveat: &'static str,
}

impl Standing {
    /// `spread` is the widest spread of payoffs, if the actions were drawn from the learner's mixtures.
    pub fn new(
        [external, internal]: [f64; 2],
        learner: &AnyLearner,
        rounds: u64,
        spread: Option<f64>,
    ) -> Self {
        let (mut bound, mut caveat) = (f64::NAN, "");
        if let Some(promise) = learner.regret_bound() {
            let comparisons = if promise.kind == RegretKind::External {
                1
            } else {
                learner.action().len().pow(2) + 1
            };
            let allowance;
            (allowance, caveat) = match spread {
                _ if promise.in_expectation => (0.0, ", in expectation"),
                Some(spread) => {
                    (sampling_allowance(rounds, spread, comparisons), ", with probability 99.9%")
                }
                None => (0.0, ""),
            };
            bound = (promise.total + allowance) / rounds as f64;
        }
        Self {
            external,
            internal,
            bound,
            kind: learner.regret_bound().map(|promise| promise.kind),
            caveat,
        }
    }

    fn line(&self) -> String {
        let internal = if self.internal.is_nan() {
            String::new()
        } else {
            format!(", internal {}", rounded(self.internal, 3))
        };
        let bound = match self.kind {
            None => "no bound".to_owned(),
            Some(kind) => {
                let on = match kind {
                    RegretKind::External => "external",
                    RegretKind::Internal => "internal",
                    _ => "both",
                };
                format!("bound on {on} {}{}", rounded(self.bound, 3), self.caveat)
            }
        };
        format!("external {}{internal}; {bound}", rounded(self.external, 3))
    }
}

/// Each player's standing after some of the rounds, which grow further apart.
pub struct Record {
    pub rows: Vec<(u64, Vec<Standing>)>,
    next: u64,
    /// How many rows there are for each doubling of the rounds.
    density: u64,
}

impl Record {
    /// A record that only has the last round, unless it `is_wanted`.
    ///
    /// Each row reads all of a game's `outcomes`, so a large game gets fewer.
    pub fn new(is_wanted: bool, outcomes: usize) -> Self {
        Self {
            rows: Vec::new(),
            density: if outcomes > 1_000_000 { 1 } else { 8 },
            next: if is_wanted { 1 } else { u64::MAX },
        }
    }

    pub fn is_due(&self, round: u64) -> bool {
        round >= self.next
    }

    pub fn add(&mut self, round: u64, standings: Vec<Standing>) {
        self.rows.pop_if(|(last, _)| *last == round);
        self.rows.push((round, standings));
        self.next = round + 1 + round / self.density;
    }

    /// The regrets over the rounds, each with the bound if that is on it.
    pub fn charts(&self, names: &Names) -> Vec<Panel> {
        let last = self.rows.last().map_or(&[][..], |(_, standings)| standings);
        let chart = |title: &str, kind: RegretKind| {
            let regret = |own: &Standing| {
                let regret = if kind == RegretKind::External { own.external } else { own.internal };
                // Rounding would stretch a logarithmic axis over 16 decades.
                if regret.abs() < 1e-12 * own.bound.max(own.internal) { 0.0 } else { regret }
            };
            let mut chart =
                Chart::new(title, "round", "regret per round, where positive").log_x().log_y();
            for (player, own) in last.iter().enumerate().take(7) {
                let curve = |value: &dyn Fn(&Standing) -> f64| {
                    Vec::from_iter(
                        self.rows.iter().map(|(round, all)| [*round as f64, value(&all[player])]),
                    )
                };
                chart = chart.line(
                    &if last.len() > 1 { names.player(player) } else { "regret".to_owned() },
                    curve(&regret),
                );
                if own.kind.is_some_and(|bounded| bounded == kind || bounded == RegretKind::Swap) {
                    chart = chart
                        .dashed(if player == 0 { "bound" } else { "" }, curve(&|own| own.bound));
                }
            }
            last.iter().any(|own| !regret(own).is_nan()).then(|| chart.into())
        };
        chart("External regret", RegretKind::External)
            .into_iter()
            .chain(chart("Internal regret", RegretKind::Internal))
            .collect()
    }

    /// Reports the last round, and writes all to `folder`.
    pub fn finish(
        &self,
        names: &Names,
        report: &mut Report,
        folder: Option<&Path>,
    ) -> Result<(), Error> {
        let Some((rounds, last)) = self.rows.last() else { return Ok(()) };
        report.row("rounds", rounds);
        report.rows(
            "regret per round",
            last.iter()
                .enumerate()
                .take(10)
                .map(|(player, own)| names.qualified(player, last.len(), &own.line())),
        );
        report.field("rounds", *rounds);
        report.field("external_regret", Vec::from_iter(last.iter().map(|own| own.external)));
        report.field("internal_regret", Vec::from_iter(last.iter().map(|own| own.internal)));
        report.field("regret_bound", Vec::from_iter(last.iter().map(|own| own.bound)));
        report.field("bounded_regret", Vec::from_iter(last.iter().map(|own| own.kind)));
        let Some(folder) = folder else { return Ok(()) };
        let rows = self.rows.iter().flat_map(|(round, standings)| {
            standings.iter().zip(1..).map(move |(own, player): (_, usize)| {
                (
                    vec![round.to_string(), player.to_string()],
                    vec![own.external, own.internal, own.bound],
                )
            })
        });
        let header = ["round", "player", "external_regret", "internal_regret", "regret_bound"];
        Ok(tables::write_rows(folder.join("regret.csv"), header, rows)?)
    }
}
