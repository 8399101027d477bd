//! How a sheet is written, as its first lines show.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dialect {
    pub separator: u8,
    /// The empty columns to the left of the table.
    pub margin: usize,
    /// Whether the first line is all in quotes, and so text, where later numbers are not.
    pub quotes_header: bool,
}

impl Dialect {
    /// It goes by the last two lines of `head`, which are past any title.
    pub(super) fn of(head: &str) -> Self {
        let filled = || head.lines().filter(|line| line.contains(char::is_alphanumeric));
        let unquoted = |line: &str| line.split('"').step_by(2).collect::<String>();
        let last: Vec<String> = filled().rev().take(2).map(unquoted).collect();
        // A semicolon or a tab outranks a comma, which may then be a decimal one.
        let is_used = |mark: char| {
            last.iter().any(|line| line.trim_end().trim_end_matches(';').contains(mark))
        };
        let ends_in_semicolon = last.iter().any(|line| line.trim_end().ends_with(';'));
        let is_spaced = last.first().is_some_and(|line| line.trim().contains(' '));
        let found = [b'\t', b';', b','].into_iter().find(|&mark| is_used(mark.into()));
        let separator = found.or(ends_in_semicolon.then_some(b';')).unwrap_or(if is_spaced {
            b' '
        } else {
            b','
        });
        let indent =
            |line: &str| line.bytes().take_while(|&byte| byte == separator && byte != b' ').count();
        let has_bare = |line: &str| unquoted(line).contains(char::is_alphanumeric);
        Self {
            separator,
            margin: filled().rev().take(2).map(indent).min().unwrap_or(0),
            quotes_header: filled().next().is_some_and(|line| !has_bare(line))
                && filled().any(has_bare),
        }
    }
}
