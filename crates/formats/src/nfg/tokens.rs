//! The braces, quoted texts and words of a `.nfg` file.

use crate::error::Fault;

pub(super) struct Tokens<'a> {
    rest: &'a str,
    pub line: usize,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// Skips white space, and gives the next byte.
    #[inline]
    pub(super) fn peek(&mut self) -> Option<u8> {
        while let Some(&next) = self.rest.as_bytes().first() {
            if !next.is_ascii_whitespace() {
                return Some(next);
            }
            self.line += usize::from(next == b'\n');
            self.rest = &self.rest[1..];
        }
        None
    }

    /// Takes the ASCII `symbol` if it comes next.
    pub(super) fn take(&mut self, symbol: u8) -> bool {
        let is_next = self.peek() == Some(symbol);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    pub(super) fn expect(&mut self, symbol: u8) -> Result<(), Fault> {
        if self.take(symbol) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{}`", char::from(symbol))))
        }
    }

    pub(super) fn unexpected(&self, what: &str) -> Fault {
        Fault::expected(self.line, what, self.rest.split_whitespace().next().unwrap_or_default())
    }

    /// A text in quotes, in which `\"` is a quote.
    pub(super) fn text(&mut self) -> Result<String, Fault> {
        self.expect(b'"')?;
        let end = self.rest.match_indices('"').find(|&(at, _)| !self.rest[..at].ends_with('\\'));
        let (end, _) = end
            .ok_or_else(|| Fault::malformed(self.line, "this quote is never closed".to_owned()))?;
        let text = self.rest[..end].replace("\\\"", "\"").replace("\r\n", "\n");
        self.line += text.matches('\n').count();
        self.rest = &self.rest[end + 1..];
        Ok(text)
    }

    /// The next word as `what`, if `read` accepts it.
    #[inline]
    pub(super) fn word<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        self.peek();
        let end = self.rest.bytes().position(|byte| {
            byte.is_ascii_whitespace() || matches!(byte, b'{' | b'}' | b'"' | b',')
        });
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        let value = read(word).ok_or_else(|| self.unexpected(what))?;
        self.rest = rest;
        Ok(value)
    }

    /// A decimal number or a fraction, and any comma after it.
    #[inline]
    pub(super) fn payoff(&mut self) -> Result<f64, Fault> {
        let payoff = self.word("a finite payoff", |word| {
            let number = |text: &str| fast_float2::parse::<f64, _>(text).ok();
            let fraction = || {
                word.split_once('/').and_then(|(top, bottom)| Some(number(top)? / number(bottom)?))
            };
            number(word).or_else(fraction).filter(|payoff| payoff.is_finite())
        })?;
        self.take(b',');
        Ok(payoff)
    }

    /// What `item` reads between braces, as often as it is there.
    pub(super) fn list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.expect(b'{')?;
        let mut items = Vec::new();
        while !self.take(b'}') {
            items.push(item(self)?);
        }
        Ok(items)
    }
}
