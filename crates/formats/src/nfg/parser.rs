//! The header of a `.nfg` file, and its two kinds of body.

use gamedyn_games::{FiniteGame, Names};

use super::tokens::Tokens;
use crate::Cause;
use crate::error::Fault;

pub(super) fn parse(text: &str) -> Result<(FiniteGame, Names), Fault> {
    let mut tokens = Tokens::new(text);
    for (what, words) in
        [("`NFG`", &["NFG"][..]), ("the version `1`", &["1"]), ("`R` or `D`", &["R", "D"])]
    {
        tokens.word(what, |word| words.contains(&word).then_some(()))?;
    }
    let (title, players) = (tokens.text()?, tokens.list(Tokens::text)?);
    let (actions, strategies): (Vec<usize>, _) = tokens.list(strategies)?.into_iter().unzip();
    if actions.len() != players.len() {
        let message =
            format!("there are {} players, but strategies for {}", players.len(), actions.len());
        return Err(Fault::malformed(tokens.line, message));
    }
    let count = FiniteGame::count_outcomes(&actions)
        .map_err(|error| Fault { line: Some(tokens.line), cause: error.into() })?;
    if tokens.peek() == Some(b'"') {
        tokens.text()?;
    }
    let body = if tokens.peek() == Some(b'{') { outcome_body } else { payoff_body };
    // Nothing is set aside for what the file only declares.
    let mut tables = vec![Vec::new(); players.len()];
    body(&mut tokens, count, &mut tables)?;
    if tokens.peek().is_some() {
        return Err(tokens
            .unexpected(&format!("the end of the file after {count} combinations of strategies")));
    }
    Ok((FiniteGame::from_tables(&actions, tables)?, Names { title, players, strategies }))
}

/// One player's number of strategies, or their labels.
fn strategies(tokens: &mut Tokens) -> Result<(usize, Vec<String>), Fault> {
    match tokens.peek() {
        Some(b'{') => tokens.list(Tokens::text).map(|labels| (labels.len(), labels)),
        _ => Ok((tokens.word("a number of strategies", |word| word.parse().ok())?, Vec::new())),
    }
}

fn check_more(
    tokens: &mut Tokens,
    what: &'static str,
    declared: usize,
    found: usize,
) -> Result<(), Fault> {
    let cut_short = Cause::CutShort { what, declared: declared as f64, found: found as f64 };
    tokens.peek().map(drop).ok_or_else(|| cut_short.into())
}

fn payoff_body(tokens: &mut Tokens, count: usize, tables: &mut [Vec<f64>]) -> Result<(), Fault> {
    let payoffs = count * tables.len();
    for (found, player) in (0..payoffs).zip((0..tables.len()).cycle()) {
        check_more(tokens, "payoffs", payoffs, found)?;
        tables[player].push(tokens.payoff()?);
    }
    Ok(())
}

fn outcome_body(tokens: &mut Tokens, count: usize, tables: &mut [Vec<f64>]) -> Result<(), Fault> {
    // Outcome 0 pays nothing.
    let (players, mut payoffs) = (tables.len(), vec![0.0; tables.len()]);
    let listed = tokens.list(|tokens| {
        tokens.expect(b'{')?;
        tokens.text()?;
        (0..players).try_for_each(|_| tokens.payoff().map(|payoff| payoffs.push(payoff)))?;
        if tokens.take(b'}') {
            Ok(())
        } else {
            Err(tokens.unexpected(&format!("`}}` after {players} payoffs")))
        }
    })?;
    let what = format!("an outcome from 0 to {}", listed.len());
    for found in 0..count {
        check_more(tokens, "combinations of strategies", count, found)?;
        let outcome: usize = tokens
            .word(&what, |word| word.parse().ok().filter(|&outcome| outcome <= listed.len()))?;
        tables
            .iter_mut()
            .zip(&payoffs[outcome * players..])
            .for_each(|(table, &payoff)| table.push(payoff));
    }
    Ok(())
}
