//! The option that chooses each player's regulariser.

use clap::Args;
use gamedyn::geometry::kernels::Power;
use gamedyn::geometry::{AnyRegularizer, Family, Set};

use crate::error::Error;

#[derive(Args)]
pub struct RegularizerArgs {
    /// entropy, euclidean, tsallis, tsallis:Q or burg: one for everyone, or one for each player
    /// [default: entropy where it is defined]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = family)]
    regularizer: Vec<Family>,
}

fn family(text: &str) -> Result<Family, String> {
    match (text, text.strip_prefix("tsallis:").and_then(|exponent| exponent.parse().ok())) {
        ("entropy" | "fermi-dirac" | "von-neumann", _) => Ok(Family::Entropy),
        ("euclidean" | "frobenius", _) => Ok(Family::Euclidean),
        ("tsallis", _) => Ok(Family::Tsallis(Power::default())),
        ("burg", _) => Ok(Family::Burg),
        (_, Some(exponent)) => {
            Power::new(exponent).map(Family::Tsallis).map_err(|error| error.to_string())
        }
        _ => Err("expected entropy, euclidean, tsallis, tsallis:Q or burg".to_owned()),
    }
}

impl RegularizerArgs {
    /// How many were given.
    pub fn count(&self) -> usize {
        self.regularizer.len()
    }

    /// A regulariser for each of the `sets`.
    pub fn on(&self, sets: &[Set]) -> Result<Vec<AnyRegularizer>, Error> {
        let families = for_each_player("--regularizer", &self.regularizer, sets.len())?;
        let on = |(family, set): (Option<Family>, &Set)| match family {
            Some(family) => Ok(family.on(set.clone())?),
            None => Ok(set.usual_regularizer()),
        };
        families.into_iter().zip(sets).map(on).collect()
    }
}

/// Each player's value of an `option` that is left out, has one value for everyone, or has one each.
pub fn for_each_player<T: Copy>(
    option: &str,
    given: &[T],
    players: usize,
) -> Result<Vec<Option<T>>, Error> {
    match given.len() {
        0 | 1 => Ok(vec![given.first().copied(); players]),
        count if count == players => Ok(given.iter().copied().map(Some).collect()),
        _ => Error::usage(format!("give one {option}, or one for each of {players} players")),
    }
}
