//! The trips file: for each origin, a block of `destination : rate;` entries.

use gamedyn_games::congestion::{NodeId, Trip};
use rustc_hash::FxHashSet;

use super::fields::{node_id, not_a_number};
use super::metadata::{Metadata, after_origin};
use crate::Cause;
use crate::error::Fault;
use crate::roads::Factors;

pub(super) struct TripsFile {
    pub trips: Vec<Trip>,
    pub factors: Factors,
}

pub(super) fn parse(text: &str) -> Result<TripsFile, Fault> {
    let metadata = Metadata::parse(text)?;
    if !metadata.has_origins() && metadata.links.is_some() {
        return Err(Cause::WrongKind { expected: "trips", found: "network" }.into());
    }
    if metadata.body.is_empty() && metadata.total_trips.is_none() {
        return Err(Fault::whole("the file has no `Origin` lines"));
    }
    let mut trips = Vec::new();
    let mut found = 0.0;
    scan(&metadata, |trip, _| {
        found += trip.rate;
        trips.push(trip);
        Ok(())
    })?;
    if let Some(total) = metadata.total_trips.filter(|total| found < total.value - total.error) {
        let found = (found * 1e6).round() / 1e6;
        return Err(Cause::CutShort { what: "trips", declared: total.value, found }.into());
    }
    // A repeated pair could add to the first or replace it. Only the total can say that it adds.
    let adds_up = metadata.total_trips.is_some_and(|total| found <= total.value + total.error);
    let ends = |trip: &Trip| (trip.origin, trip.destination);
    if !adds_up && !trips.is_sorted_by(|a, b| ends(a) < ends(b)) {
        let mut seen = FxHashSet::default();
        scan(&metadata, |trip, line| match seen.insert(ends(&trip)) {
            true => Ok(()),
            false => Err(repeated(trip, line)),
        })?;
    }
    Ok(TripsFile { trips, factors: metadata.factors })
}

fn repeated(Trip { origin, destination, .. }: Trip, line: usize) -> Fault {
    let fix = "keep one entry, or count both in <TOTAL OD FLOW>";
    Fault::malformed(
        line,
        format!("the trips from {origin} to {destination} are given twice; {fix}"),
    )
}

/// Calls `visit` with each positive entry and its line.
fn scan(
    metadata: &Metadata,
    mut visit: impl FnMut(Trip, usize) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut scanner = Scanner { text: metadata.body, at: 0, line: metadata.body_line };
    let mut origin = None;
    while let Some(next) = scanner.next_entry() {
        if !next.is_ascii_digit() && after_origin(&scanner.text[scanner.at..]).is_some() {
            scanner.at += "origin".len();
            origin = Some(scanner.node()?);
            continue;
        }
        let Some(origin) = origin else {
            return Err(Fault::expected(scanner.line, "`Origin`", scanner.word()));
        };
        let destination = scanner.node()?;
        if scanner.skip_blanks() != Some(b':') {
            let what = format!("`:` after destination {destination}");
            return Err(Fault::expected(scanner.line, &what, scanner.word()));
        }
        scanner.at += 1;
        let rate = scanner.rate()?;
        if rate > 0.0 {
            visit(Trip { origin, destination, rate }, scanner.line)?;
        }
    }
    Ok(())
}

/// Walks the bytes once. It only ever stops next to an ASCII character.
struct Scanner<'a> {
    text: &'a str,
    at: usize,
    line: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    /// Skips white space, semicolons and comments, and gives the next byte.
    #[inline]
    fn next_entry(&mut self) -> Option<u8> {
        loop {
            match self.skip_blanks()? {
                b'\n' => self.line += 1,
                b';' | b'\r' => {}
                b'~' => self.at += self.text[self.at..].find('\n')? - 1,
                next => return Some(next),
            }
            self.at += 1;
        }
    }

    #[inline]
    fn skip_blanks(&mut self) -> Option<u8> {
        while matches!(self.peek(), Some(b' ' | b'\t')) {
            self.at += 1;
        }
        self.peek()
    }

    #[inline]
    fn word(&mut self) -> &'a str {
        let start = self.at;
        while !ends_word(self.peek()) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }

    #[inline]
    fn node(&mut self) -> Result<NodeId, Fault> {
        self.skip_blanks();
        node_id(self.word(), self.line)
    }

    #[inline]
    fn rate(&mut self) -> Result<f64, Fault> {
        self.skip_blanks();
        let rest = &self.text.as_bytes()[self.at..];
        match fast_float2::parse_partial::<f64, _>(rest) {
            Ok((rate, length)) if ends_word(rest.get(length).copied()) => {
                if !(0.0..f64::INFINITY).contains(&rate) {
                    return Err(Fault::expected(
                        self.line,
                        "a finite number of trips, 0 or more",
                        self.word(),
                    ));
                }
                self.at += length;
                Ok(rate)
            }
            _ => Err(not_a_number(self.word(), self.line, "the trips")),
        }
    }
}

#[inline]
fn ends_word(next: Option<u8>) -> bool {
    matches!(next, None | Some(b' ' | b'\t' | b'\r' | b'\n' | b':' | b';' | b'~'))
}
