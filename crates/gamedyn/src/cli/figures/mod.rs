//! `gamedyn figures`: the results of the two talks, each drawn and measured.

mod curved;
mod cycles;
mod decay;
mod descent;
mod failure;
mod joint_play;
mod lyapunov;
mod matrices;
mod metrics;
mod populations;
mod potential;
mod power;
mod regret;
mod routing;
mod runs;
mod schedules;
mod unilateral;

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use gamedyn::formats::tables;
use gamedyn::plot::{Figure, Panel};
use rayon::prelude::*;
use serde_json::json;

use crate::error::Error;
use crate::progress;
use crate::report::Report;
use crate::words::rounded;

type Draw = fn() -> Result<Drawn, Error>;

const FIGURES: [(&str, Draw); 16] = [
    ("rock-paper-scissors", cycles::draw),
    ("populations", populations::draw),
    ("logit-of-the-integral", unilateral::draw),
    ("regret", regret::draw),
    ("schedules", schedules::draw),
    ("hannan-and-correlated", joint_play::draw),
    ("mirror-descent", descent::draw),
    ("potential", potential::draw),
    ("lyapunov", lyapunov::draw),
    ("metrics", metrics::draw),
    ("routing", routing::draw),
    ("power-allocation", power::draw),
    ("exponential-decay", decay::draw),
    ("matrix-replicator", matrices::draw),
    ("constructive-failure", failure::draw),
    ("curved-sets", curved::draw),
];

#[derive(Args)]
pub struct Figures {
    /// The figures to draw [default: all]
    #[arg(value_name = "NAME", value_parser = PossibleValuesParser::new(FIGURES.map(|figure| figure.0)))]
    names: Vec<String>,
    /// Where to write an SVG, a PNG and a CSV file for each
    #[arg(long, value_name = "DIR", default_value = "figures")]
    out: PathBuf,
}

/// A figure, and what it claims.
struct Drawn {
    figure: Figure,
    claims: Vec<Claim>,
}

/// A statement, and the measured number that supports it.
#[derive(serde::Serialize)]
struct Claim {
    claim: &'static str,
    value: f64,
    holds: bool,
}

impl Drawn {
    fn new(
        columns: usize,
        panels: impl IntoIterator<Item = Panel>,
        claims: impl Into<Vec<Claim>>,
    ) -> Result<Self, Error> {
        Ok(Self { figure: Figure::new(columns, panels), claims: claims.into() })
    }
}

/// The `claim` that `value` lies in the `range`.
fn claim(claim: &'static str, value: f64, range: impl std::ops::RangeBounds<f64>) -> Claim {
    Claim { claim, value, holds: range.contains(&value) }
}

impl Figures {
    pub fn run(&self, mut report: Report) -> Result<Report, Error> {
        let _spinner = progress::spinner().with_message("drawing");
        report.prepare(Some(&self.out))?;
        let is_wanted = |(name, _): &&(&str, Draw)| {
            self.names.is_empty() || self.names.iter().any(|wanted| wanted == name)
        };
        let drawn: Vec<_> = FIGURES
            .par_iter()
            .filter(is_wanted)
            .map(|&(name, draw)| Ok((name, self.save(name, draw()?)?)))
            .collect::<Result<_, Error>>()?;
        for (name, claims) in &drawn {
            let line = |claim: &Claim| {
                format!(
                    "{}: {}{}",
                    claim.claim,
                    rounded(claim.value, 4),
                    if claim.holds { "" } else { "  DOES NOT HOLD" }
                )
            };
            report.rows(name, claims.iter().map(line));
            report.fell_short |= claims.iter().any(|claim| !claim.holds);
        }

        report.field(
            "figures",
            Vec::from_iter(
                drawn.iter().map(|(name, claims)| json!({"name": name, "claims": claims})),
            ),
        );
        Ok(report)
    }

    fn save(&self, name: &str, Drawn { figure, claims }: Drawn) -> Result<Vec<Claim>, Error> {
        ["svg", "png"]
            .iter()
            .try_for_each(|ending| figure.save(self.out.join(format!("{name}.{ending}"))))?;
        let all = || {
            figure.panels().iter().flat_map(|panel| {
                panel.series().map(move |(series, points)| (panel.title(), series, points))
            })
        };
        let width = all().flat_map(|(.., points)| points.iter().map(Vec::len)).max().unwrap_or(0);
        let header = ["panel", "series"]
            .map(str::to_owned)
            .into_iter()
            .chain((1..=width).map(|index| format!("value_{index}")));
        let rows = all().flat_map(|(title, series, points)| {
            points.iter().map(move |point| {
                (
                    vec![title.to_owned(), series.to_owned()],
                    point.iter().copied().chain(std::iter::repeat(f64::NAN)).take(width).collect(),
                )
            })
        });
        tables::write_rows(self.out.join(format!("{name}.csv")), header, rows)?;
        Ok(claims)
    }
}
