//! Numbers and profiles as a person would write them.

use gamedyn::Profile;
use gamedyn::games::{Names, Outcomes};

/// `value` to `digits` significant digits, in the notation that a person would choose.
pub fn rounded(value: f64, digits: usize) -> String {
    let value: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(value);
    if value == 0.0 || (1e-3..1e12).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// The first few `values`, each to `digits` significant digits.
pub fn listed(values: &[f64], digits: usize) -> String {
    let more = if values.len() > 8 { ", …" } else { "" };
    Vec::from_iter(values.iter().take(8).map(|&value| rounded(value, digits))).join(", ") + more
}

/// `1 link`, `2 links`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A profile in one line, by name. Coordinates of 0 are left out of a long strategy, and then the smallest.
pub fn shown(profile: &Profile, names: &Names) -> String {
    const MOST: usize = 6;
    let strategies = profile.strategies().enumerate().take(MOST).map(|(player, strategy)| {
        let is_named = (0..strategy.len())
            .any(|index| names.strategy(player, index) != (index + 1).to_string());
        if !is_named && strategy.len() <= MOST {
            return format!("({})", listed(strategy, 6));
        }
        let is_origin = strategy.iter().all(|&x| x == 0.0);
        let mut listed = Vec::from_iter(
            (0..strategy.len())
                .filter(|&index| strategy[index] != 0.0 || strategy.len() == 1 || is_origin),
        );
        listed.sort_by(|&a, &b| strategy[b].abs().total_cmp(&strategy[a].abs()));
        let more = if listed.len() > MOST {
            format!(" and {} more", listed.len() - MOST)
        } else {
            String::new()
        };
        listed.truncate(MOST);
        listed.sort_unstable();
        let entry = |index: usize| {
            format!("{}: {}", names.strategy(player, index), rounded(strategy[index], 6))
        };
        format!("({}{more})", Vec::from_iter(listed.into_iter().map(entry)).join(", "))
    });
    let more = if profile.layout().players() > MOST { " …" } else { "" };
    format!("{}{more}", Vec::from_iter(strategies).join(" "))
}

/// The name of each player's action at `outcome`.
pub fn actions_at(outcomes: &Outcomes, outcome: usize, names: &Names) -> Vec<String> {
    (0..outcomes.players())
        .map(|player| names.strategy(player, outcomes.action(player, outcome)))
        .collect()
}
