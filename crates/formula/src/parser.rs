//! Formulas from text, by recursive descent.

use crate::Expr;

/// How deeply brackets, signs and powers may nest.
pub const MAX_DEPTH: usize = 200;

/// Why a text is not a formula. Columns count characters from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseError {
    /// Something else was needed here.
    #[error("expected {expected} at column {column}, found {found}")]
    Expected {
        /// What was needed.
        expected: &'static str,
        /// What is there.
        found: String,
        /// Where.
        column: usize,
    },
    /// A name is neither a variable nor a parameter.
    #[error("unknown name `{0}`")]
    UnknownName(String),
    /// A function does not exist, or has the wrong number of arguments.
    #[error(
        "`{0}` with {1} argument(s) is no function; there are sqrt, exp, ln, log, sin, cos and abs of one, and min and max of two or more"
    )]
    UnknownFunction(String, usize),
    /// It nests deeper than [`MAX_DEPTH`].
    #[error("the formula nests more than {MAX_DEPTH} deep")]
    TooDeep,
}

/// Reads a formula, asking `lookup` what each name stands for.
///
/// It has `+ - * / ^`, brackets, numbers such as `1e-3`, `pi`, and the functions `sqrt exp ln log
/// sin cos abs min max`, where `log` is `ln`. `-x^2` is `-(x^2)`, `^` groups to the right, and `**`
/// is `^`. A name may have letters, digits, `_` and `.`.
pub fn parse<'g>(
    text: &str,
    lookup: impl FnMut(&str) -> Option<Expr<'g>>,
) -> Result<Expr<'g>, ParseError> {
    let mut parser = Parser { text, rest: text, depth: 0, lookup };
    let expr = parser.sum()?;
    if parser.rest.trim_start().is_empty() {
        Ok(expr)
    } else {
        Err(parser.expected("an operator, such as `*`,"))
    }
}

struct Parser<'t, L> {
    text: &'t str,
    rest: &'t str,
    depth: usize,
    lookup: L,
}

impl<'t, 'g, L: FnMut(&str) -> Option<Expr<'g>>> Parser<'t, L> {
    fn sum(&mut self) -> Result<Expr<'g>, ParseError> {
        let mut sum = self.product()?;
        loop {
            sum = match self.take(&["+", "-", "−"]) {
                Some("+") => sum + self.product()?,
                Some(_) => sum - self.product()?,
                None => return Ok(sum),
            };
        }
    }

    fn product(&mut self) -> Result<Expr<'g>, ParseError> {
        let mut product = self.signed()?;
        loop {
            product = match self.take(&["*", "/"]) {
                Some("*") => product * self.signed()?,
                Some(_) => product / self.signed()?,
                None => return Ok(product),
            };
        }
    }

    /// Every way of nesting passes through here.
    fn signed(&mut self) -> Result<Expr<'g>, ParseError> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        let expr = match self.take(&["+", "-", "−"]) {
            Some("+") => self.signed()?,
            Some(_) => -self.signed()?,
            None => {
                let base = self.atom()?;
                if self.take(&["^", "**"]).is_some() { base.pow(self.signed()?) } else { base }
            }
        };
        self.depth -= 1;
        Ok(expr)
    }

    fn atom(&mut self) -> Result<Expr<'g>, ParseError> {
        if self.take(&["("]).is_some() {
            let inner = self.sum()?;
            return self.close().map(|()| inner);
        }
        match self.rest.chars().next() {
            Some('0'..='9' | '.') => self.number(),
            Some(first) if first.is_alphabetic() || first == '_' => self.name(),
            _ => Err(self.expected("a number, a name or `(`")),
        }
    }

    fn number(&mut self) -> Result<Expr<'g>, ParseError> {
        let digits =
            |text: &'t str| text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
        let mut after = digits(self.rest);
        if let Some(exponent) =
            after.strip_prefix(['e', 'E']).map(|text| text.strip_prefix(['+', '-']).unwrap_or(text))
            && exponent.starts_with(|c: char| c.is_ascii_digit())
        {
            after = digits(exponent);
        }
        let value = self.rest[..self.rest.len() - after.len()]
            .parse()
            .ok()
            .filter(|value: &f64| value.is_finite());
        let value = value.ok_or_else(|| self.expected("a finite number"))?;
        self.rest = after;
        Ok(value.into())
    }

    fn name(&mut self) -> Result<Expr<'g>, ParseError> {
        let end = self.rest.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '.'));
        let name;
        (name, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        if self.take(&["("]).is_none() {
            let pi = (name == "pi").then(|| std::f64::consts::PI.into());
            return (self.lookup)(name)
                .or(pi)
                .ok_or_else(|| ParseError::UnknownName(name.to_owned()));
        }
        let mut arguments = vec![self.sum()?];
        while self.take(&[","]).is_some() {
            arguments.push(self.sum()?);
        }
        self.close()?;
        Ok(match (name, &arguments[..]) {
            ("sqrt", [x]) => x.sqrt(),
            ("exp", [x]) => x.exp(),
            ("ln" | "log", [x]) => x.ln(),
            ("sin", [x]) => x.sin(),
            ("cos", [x]) => x.cos(),
            ("abs", [x]) => x.abs(),
            ("min", [first, rest @ ..]) if !rest.is_empty() => rest.iter().fold(*first, Expr::min),
            ("max", [first, rest @ ..]) if !rest.is_empty() => rest.iter().fold(*first, Expr::max),
            _ => return Err(ParseError::UnknownFunction(name.to_owned(), arguments.len())),
        })
    }

    fn close(&mut self) -> Result<(), ParseError> {
        self.take(&[")"]).map(drop).ok_or_else(|| self.expected("`)`"))
    }

    /// Skips white space, and then the first of `symbols` that comes next, if one does.
    fn take(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        self.rest = self.rest.trim_start();
        let symbol = symbols.iter().find(|&symbol| self.rest.starts_with(symbol))?;
        self.rest = &self.rest[symbol.len()..];
        Some(symbol)
    }

    fn expected(&self, expected: &'static str) -> ParseError {
        let next: String = self.rest.chars().take(12).collect();
        let found = if next.is_empty() { "the end".to_owned() } else { format!("`{next}`") };
        ParseError::Expected {
            expected,
            found,
            column: self.text[..self.text.len() - self.rest.len()].chars().count() + 1,
        }
    }
}
