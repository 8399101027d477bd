//! What the lines, marks and shades of a panel mean. It lies below the panel, so it covers nothing.

use gamedyn_analysis::Stability;

use crate::axis::number;
use crate::canvas::{Anchor, Canvas, INK, Point, WIDTH, fitted, path, text_width};

const ROW: f64 = 15.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Symbol {
    Line { color: &'static str, is_dashed: bool },
    Dot(&'static str),
    Patch(String),
    Rest(Stability),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Legend {
    entries: Vec<(Symbol, String)>,
    /// A quantity's name, its least and greatest value, and the colours between.
    pub scale: Option<(String, [f64; 2], Vec<String>)>,
}

impl Symbol {
    pub(crate) fn draw(&self, canvas: &mut Canvas, [x, y]: Point) {
        match self {
            Self::Line { color, is_dashed } => {
                canvas.stroke(&path([[x - 9.0, y], [x + 9.0, y]]), color, 1.6, *is_dashed)
            }
            Self::Dot(color) => canvas.circle([x, y], 2.2, color, "none"),
            Self::Patch(color) => canvas.rectangle([x - 5.0, y - 5.0], [10.0; 2], color),
            Self::Rest(stability) => {
                canvas.circle(
                    [x, y],
                    4.0,
                    if *stability == Stability::Stable { INK } else { "white" },
                    INK,
                );
                match stability {
                    Stability::Saddle => {
                        canvas.fill(&format!("M{x:.1} {:.1}a4 4 0 0 0 0 8z", y - 4.0), INK)
                    }
                    Stability::Undecided => canvas.circle([x, y], 1.5, INK, "none"),
                    _ => {}
                }
            }
        }
    }
}

impl Legend {
    /// Adds an entry, unless it has no name or is there already.
    pub(crate) fn add(&mut self, symbol: Symbol, name: &str) {
        let entry = (symbol, fitted(name, WIDTH - 50.0));
        if !name.is_empty() && !self.entries.contains(&entry) {
            self.entries.push(entry);
        }
    }

    /// Draws it from the height `top`, and gives the height below it.
    pub(crate) fn draw(&self, canvas: &mut Canvas, mut top: f64) -> f64 {
        let symbol_width =
            |symbol: &Symbol| if matches!(symbol, Symbol::Line { .. }) { 22.0 } else { 14.0 };
        let width =
            |(symbol, name): &(Symbol, String)| symbol_width(symbol) + text_width(name) + 11.0;
        let mut rest = &self.entries[..];
        while !rest.is_empty() {
            let fitting = (2..=rest.len())
                .take_while(|&count| rest[..count].iter().map(width).sum::<f64>() < WIDTH - 16.0)
                .last();
            let row;
            (row, rest) = rest.split_at(fitting.unwrap_or(1));
            let mut x = (WIDTH + 11.0 - row.iter().map(width).sum::<f64>()) / 2.0;
            for entry @ (symbol, name) in row {
                symbol.draw(canvas, [x + symbol_width(symbol) / 2.0 - 2.0, top + ROW / 2.0]);
                canvas.text([x + symbol_width(symbol), top + ROW / 2.0], name, Anchor::Start);
                x += width(entry);
            }
            top += ROW;
        }
        if let Some((name, [least, most], colors)) = &self.scale {
            let (before, after) = (format!("{name}: {}", number(*least, 3)), number(*most, 3));
            let left = (WIDTH - 90.0 + text_width(&before) - text_width(&after)) / 2.0;
            let step = 90.0 / colors.len() as f64;
            for (index, color) in colors.iter().enumerate() {
                canvas.rectangle(
                    [left + step * index as f64, top + 4.0],
                    [90.0 - step * index as f64, 8.0],
                    color,
                );
            }
            canvas.text([left - 5.0, top + 8.0], &before, Anchor::End);
            canvas.text([left + 95.0, top + 8.0], &after, Anchor::Start);
            top += ROW;
        }
        top + 8.0
    }
}
