//! What the commands say of a profile in a wireless game.

use std::f64::consts::LN_2;
use std::path::Path;

use gamedyn::formats::tables;
use gamedyn::games::{AnyGame, NamedGame, Names};
use gamedyn::geometry::hermitian::Eigen;
use gamedyn::{Game, Profile};

use crate::error::Error;
use crate::report::Report;
use crate::words::{listed, rounded};

/// A rate in both of its units.
pub fn in_nats_and_bits(nats: f64) -> String {
    format!("{} nats = {} bits", rounded(nats, 10), rounded(nats / LN_2, 10))
}

/// Each user's power in each eigenmode of its covariance, from the strongest.
pub fn eigenvalues(profile: &Profile) -> Profile {
    let modes = |own: &[f64]| Eigen::of_semidefinite(own).values.into_iter().rev().collect();
    Vec::from_iter(profile.strategies().map(modes)).into()
}

/// Those, or in another kind of game the profile itself.
pub fn allocation(game: &AnyGame, profile: &Profile) -> Profile {
    if matches!(game, AnyGame::Mimo(_)) { eigenvalues(profile) } else { profile.clone() }
}

/// The names that go with an [`allocation`].
pub fn strategy_names(named: &NamedGame) -> Names {
    let numbered = |noun: &str| {
        named
            .game
            .layout()
            .ranges()
            .map(|own| (1..=own.len()).map(|index| format!("{noun} {index}")).collect())
            .collect()
    };
    match named.game {
        AnyGame::Mimo(_) => Names { strategies: numbered("mode"), ..named.names.clone() },
        AnyGame::Power(_) => Names { strategies: numbered("channel"), ..named.names.clone() },
        _ => named.names.clone(),
    }
}

/// Reports the rates and the strategies, and writes them to `folder`. It does nothing in another kind of game.
pub fn describe(
    named: &mut NamedGame,
    profile: &Profile,
    report: &mut Report,
    folder: Option<&Path>,
) -> Result<(), Error> {
    let Some(rates) = named.game.as_wireless().map(|game| game.rates(profile)).transpose()? else {
        return Ok(());
    };
    let in_bits = |rates: &[f64]| Vec::from_iter(rates.iter().map(|rate| rate / LN_2));
    report.row("sum capacity", in_nats_and_bits(rates.sum_capacity));
    report.row("rates", format!("{} nats, with all others as noise", listed(&rates.own, 5)));
    report.row(
        "",
        format!(
            "{} nats, if decoded in order; these add up to the sum capacity",
            listed(&rates.successive, 5)
        ),
    );
    report.field("sum_capacity", rates.sum_capacity);
    report.field("sum_capacity_bits", rates.sum_capacity / LN_2);
    for (key, rates) in [("rates", &rates.own), ("successive_rates", &rates.successive)] {
        report.field(key, rates);
        report.field(&format!("{key}_bits"), in_bits(rates));
    }
    let matrices = match &named.game {
        AnyGame::Mimo(game) => game.covariances(profile),
        _ => Vec::new(),
    };
    let entries = matrices.iter().map(|matrix| {
        Vec::from_iter(
            matrix.row_iter().map(|row| Vec::from_iter(row.iter().map(|z| [z.re, z.im]))),
        )
    });
    let entries = Vec::from_iter(entries);
    if entries.is_empty() {
        report.field("powers", profile)
    } else {
        report.field("covariances", &entries)
    }

    let Some(folder) = folder else { return Ok(()) };
    let number = |index: usize| (index + 1).to_string();
    let rows = rates.own.iter().zip(&rates.successive).enumerate();
    let rows = rows.map(|(user, (&own, &successive))| {
        (vec![number(user)], vec![own, successive, own / LN_2, successive / LN_2])
    });
    tables::write_rows(
        folder.join("rates.csv"),
        ["user", "rate", "successive_rate", "rate_bits", "successive_rate_bits"],
        rows,
    )?;
    if entries.is_empty() {
        let header = std::iter::once("user".to_owned())
            .chain((0..profile[0].len()).map(|channel| format!("channel {}", channel + 1)));
        let rows = profile
            .strategies()
            .enumerate()
            .map(|(user, powers)| (vec![number(user)], powers.to_vec()));
        return Ok(tables::write_rows(folder.join("powers.csv"), header, rows)?);
    }
    let rows = entries.iter().enumerate().flat_map(|(user, rows)| {
        let places = rows
            .iter()
            .enumerate()
            .flat_map(|(i, row)| row.iter().enumerate().map(move |(j, entry)| (i, j, entry)));
        places.map(move |(i, j, entry)| ([user, i, j].map(number).to_vec(), entry.to_vec()))
    });
    Ok(tables::write_rows(
        folder.join("covariances.csv"),
        ["user", "row", "column", "re", "im"],
        rows,
    )?)
}
