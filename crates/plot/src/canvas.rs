//! Shapes and text in SVG. Lengths are pixels, from the top left.

use std::sync::LazyLock;

pub(crate) type Point = [f64; 2];

/// The size of a panel without its legend.
pub(crate) const WIDTH: f64 = 320.0;
pub(crate) const FONT_SIZE: f64 = 10.5;
pub(crate) const INK: &str = "#1a1a1a";
/// Okabe and Ito's colours.
pub(crate) const COLORS: [&str; 8] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#1a1a1a", "#999999"];

static FONT: LazyLock<Option<ttf_parser::Face>> =
    LazyLock::new(|| ttf_parser::Face::parse(dejavu::sans::regular(), 0).ok());

#[derive(Clone, Copy)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Canvas(pub String);

pub(crate) fn text_width(text: &str) -> f64 {
    let advance = |letter| {
        FONT.as_ref().and_then(|font| {
            Some(
                f64::from(font.glyph_hor_advance(font.glyph_index(letter)?)?)
                    / f64::from(font.units_per_em()),
            )
        })
    };
    FONT_SIZE * text.chars().map(|letter| advance(letter).unwrap_or(1.0)).sum::<f64>()
}

/// `text`, cut with an ellipsis if it is wider than `room`.
pub(crate) fn fitted(text: &str, room: f64) -> String {
    let mut kept = String::from_iter(
        text.chars()
            .filter(|letter| !letter.is_control() && !('\u{fffe}'..='\u{ffff}').contains(letter))
            .take(200),
    );
    if text_width(&kept) > room {
        while kept.pop().is_some() && text_width(&kept) > room - FONT_SIZE {}
        kept.push('…');
    }
    kept
}

pub(crate) fn separation(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// The data of a path through `points`. It leaves out those that add nothing, and breaks at one that is not finite.
pub(crate) fn path(points: impl IntoIterator<Item = Point>) -> String {
    let (mut data, mut last) = (String::new(), None::<Point>);
    for point in points {
        match last {
            _ if !(point[0] + point[1]).is_finite() => last = None,
            Some(last) if separation(last, point) < 0.3 => {}
            _ => {
                let [x, y] = point.map(|part| part.clamp(-1e5, 1e5));
                data += &format!(
                    "{}{x:.1} {y:.1}",
                    if last.replace(point).is_some() { 'L' } else { 'M' }
                );
            }
        }
    }
    data
}

impl Canvas {
    pub(crate) fn stroke(&mut self, data: &str, color: &str, width: f64, is_dashed: bool) {
        let dashes = if is_dashed { r#" stroke-dasharray="4 3""# } else { "" };
        self.0 += &format!(
            r#"<path d="{data}" fill="none" stroke="{color}" stroke-width="{width:.2}"{dashes}/>"#
        );
    }

    pub(crate) fn line(&mut self, ends: [Point; 2], color: &str, width: f64) {
        self.stroke(&path(ends), color, width, false);
    }

    pub(crate) fn fill(&mut self, data: &str, color: &str) {
        self.0 += &format!(r#"<path d="{data}" fill="{color}"/>"#);
    }

    pub(crate) fn rectangle(&mut self, [x, y]: Point, [width, height]: Point, color: &str) {
        self.fill(&format!("M{x:.2} {y:.2}h{width:.2}v{height:.2}h{:.2}z", -width), color);
    }

    pub(crate) fn circle(&mut self, [x, y]: Point, radius: f64, inside: &str, edge: &str) {
        self.0 += &format!(
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" fill="{inside}" stroke="{edge}"/>"#
        );
    }

    /// An arrowhead at `tip`, on the way there `from` another point.
    pub(crate) fn arrowhead(&mut self, from: Point, tip: Point, length: f64, color: &str) {
        let [dx, dy] = [0, 1].map(|axis| length * (tip[axis] - from[axis]) / separation(from, tip));
        let at = |along: f64, across: f64| {
            [tip[0] + along * dx - across * dy, tip[1] + along * dy + across * dx]
        };
        self.fill(&path([at(0.4, 0.0), at(-0.6, 0.38), at(-0.35, 0.0), at(-0.6, -0.38)]), color);
    }

    /// Text whose middle line passes through the point.
    pub(crate) fn text(&mut self, [x, y]: Point, text: &str, anchor: Anchor) {
        let (anchor, y) = (["start", "middle", "end"][anchor as usize], y + 0.35 * FONT_SIZE);
        self.0 += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{}</text>"#,
            html_escape::encode_text(text)
        );
    }

    /// Draws within a group that has these `attributes`.
    pub(crate) fn group(&mut self, attributes: &str, draw: impl FnOnce(&mut Self)) {
        self.0 += &format!("<g {attributes}>");
        draw(self);
        self.0 += "</g>";
    }

    /// Text that reads upwards.
    pub(crate) fn upright_text(&mut self, [x, y]: Point, text: &str) {
        self.group(&format!(r#"transform="rotate(-90 {x:.1} {y:.1})""#), |canvas| {
            canvas.text([x, y], text, Anchor::Middle)
        });
    }

    pub(crate) fn title(&mut self, title: &str) {
        self.group(r#"font-weight="bold""#, |canvas| {
            canvas.text([WIDTH / 2.0, 12.0], &fitted(title, WIDTH / 1.17), Anchor::Middle)
        });
    }

    /// Draws only inside the path with this `data`.
    pub(crate) fn clipped(&mut self, data: &str, draw: impl FnOnce(&mut Self)) {
        let name =
            data.bytes().fold(0u64, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        self.0 += &format!(r#"<clipPath id="c{name:x}"><path d="{data}"/></clipPath>"#);
        self.group(&format!(r#"clip-path="url(#c{name:x})""#), draw);
    }
}
