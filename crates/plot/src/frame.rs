//! Where a profile lies on the page.

use gamedyn_core::{Domain, Layout, Profile};
use gamedyn_games::Names;
use gamedyn_geometry::Set;

use crate::axis::number;
use crate::canvas::{Anchor, Canvas, INK, Point, WIDTH, fitted, path};

/// The height of the frame with its labels.
pub(crate) const HEIGHT: f64 = 274.0;

/// A simplex or a box of up to three dimensions. A point in it has a coordinate from 0 to 1 along each edge
/// from the first corner.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub is_simplex: bool,
    corner: Profile,
    edges: Vec<Edge>,
    origin: Point,
    /// A simplex's corners' names.
    labels: Vec<String>,
}

#[derive(Clone, Debug)]
struct Edge {
    /// The variable that rises along it, by `length`, and the one that falls.
    rising: usize,
    falling: Option<usize>,
    length: f64,
    on_page: Point,
    /// In a box, the names of its two ends, and its own.
    labels: [String; 3],
}

impl Frame {
    pub(crate) fn new(sets: &[Set], names: &Names) -> Option<Self> {
        let layout = Layout::new(sets.iter().map(Domain::dim));
        let (mut corner, mut edges) = (Profile::zeros(&layout), Vec::new());
        for (player, (set, own)) in sets.iter().zip(layout.ranges()).enumerate() {
            let owner = if sets.len() > 1 { names.player(player) } else { String::new() };
            let name = |index: usize| names.strategy(player, index - own.start);
            match set {
                Set::Simplex(simplex) if own.len() <= 2 || sets.len() == 1 => {
                    corner.flat_mut()[own.start] = simplex.mass();
                    edges.extend(own.clone().skip(1).take(4).map(|rising| {
                        let labels = [name(own.start), name(rising), owner.clone()];
                        Edge {
                            rising,
                            falling: Some(own.start),
                            length: simplex.mass(),
                            on_page: [0.0; 2],
                            labels,
                        }
                    }));
                }
                Set::Bounds(bounds) if set.radius().is_finite() => {
                    for (rising, &[lower, upper]) in own.clone().zip(bounds.intervals()).take(4) {
                        corner.flat_mut()[rising] = lower;
                        let label = names.qualified(player, sets.len(), &name(rising));
                        let labels = [number(lower, 3), number(upper, 3), label];
                        edges.push(Edge {
                            rising,
                            falling: None,
                            length: upper - lower,
                            on_page: [0.0; 2],
                            labels,
                        });
                    }
                }
                _ => return None,
            }
        }
        let is_simplex = matches!(sets, [Set::Simplex(_)]);
        let (origin, on_page): (Point, &[Point]) = match (edges.len(), is_simplex) {
            (1, _) => ([40.0, 140.0], &[[240.0, 0.0]]),
            (2, true) => ([160.0, 42.0], &[[-122.0, 211.3], [122.0, 211.3]]),
            (2, false) => ([66.0, 238.0], &[[208.0, 0.0], [0.0, -208.0]]),
            (3, true) => ([150.0, 42.0], &[[-118.0, 178.0], [52.0, 212.0], [128.0, 132.0]]),
            (3, false) => ([56.0, 238.0], &[[158.0, 0.0], [0.0, -158.0], [66.0, -50.0]]),
            _ => return None,
        };
        edges.iter_mut().zip(on_page).for_each(|(edge, &on_page)| edge.on_page = on_page);
        let labels = (0..=edges.len()).map(|index| names.strategy(0, index)).collect();
        Some(Self { is_simplex, corner, edges, origin, labels })
    }

    pub(crate) fn dim(&self) -> usize {
        self.edges.len()
    }

    /// The length of the first edge, in the strategies' units.
    pub(crate) fn size(&self) -> f64 {
        self.edges[0].length
    }

    pub(crate) fn fits(&self, profile: &Profile) -> bool {
        profile.layout() == self.corner.layout()
    }

    /// The profile with these `coordinates`.
    pub(crate) fn profile(&self, coordinates: &[f64]) -> Profile {
        let mut profile = self.corner.clone();
        for (edge, coordinate) in self.edges.iter().zip(coordinates) {
            profile.flat_mut()[edge.rising] += coordinate * edge.length;
            edge.falling
                .into_iter()
                .for_each(|falling| profile.flat_mut()[falling] -= coordinate * edge.length);
        }
        profile
    }

    pub(crate) fn coordinates(&self, profile: &Profile) -> Vec<f64> {
        self.edges
            .iter()
            .map(|edge| {
                (profile.flat()[edge.rising] - self.corner.flat()[edge.rising]) / edge.length
            })
            .collect()
    }

    /// The profile that lies this `share` of the way from these `coordinates` to the centre.
    pub(crate) fn inward(&self, coordinates: &[f64], share: f64) -> Profile {
        let center = if self.is_simplex { 1.0 / (self.dim() + 1) as f64 } else { 0.5 };
        self.profile(&Vec::from_iter(
            coordinates.iter().map(|coordinate| coordinate + share * (center - coordinate)),
        ))
    }

    pub(crate) fn on_page(&self, coordinates: &[f64]) -> Point {
        [0, 1].map(|axis| {
            self.origin[axis]
                + self
                    .edges
                    .iter()
                    .zip(coordinates)
                    .map(|(edge, along)| along * edge.on_page[axis])
                    .sum::<f64>()
        })
    }

    pub(crate) fn place(&self, profile: &Profile) -> Point {
        self.on_page(&self.coordinates(profile))
    }

    /// The points of a lattice with this many `steps` along each edge.
    pub(crate) fn lattice(&self, steps: usize) -> Vec<Vec<f64>> {
        let digits = |index: usize| {
            Vec::from_iter(
                (0..self.dim() as u32).map(|axis| index / (steps + 1).pow(axis) % (steps + 1)),
            )
        };
        let points = (0..(steps + 1).pow(self.dim() as u32))
            .map(digits)
            .filter(|digits| !self.is_simplex || digits.iter().sum::<usize>() <= steps);
        points
            .map(|digits| digits.into_iter().map(|digit| digit as f64 / steps as f64).collect())
            .collect()
    }

    /// Draws the edges, the hidden ones dashed, and the labels.
    pub(crate) fn draw(&self, canvas: &mut Canvas) {
        let corners = self.lattice(1);
        for (a, b) in (0..corners.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if self.is_simplex || (a ^ b).is_power_of_two() {
                let is_hidden = if self.is_simplex { (a, b) == (3, 1) } else { a == 4 || b == 4 };
                let ends = [a, b].map(|corner| self.on_page(&corners[corner]));
                canvas.stroke(&path(ends), if is_hidden { "#808080" } else { INK }, 0.9, is_hidden);
            }
        }
        if self.is_simplex {
            for (index, (corner, label)) in corners.iter().zip(&self.labels).enumerate() {
                let ([x, y], label) =
                    (self.on_page(corner), fitted(label, if index == 3 { 60.0 } else { 110.0 }));
                let half = crate::canvas::text_width(&label) / 2.0 + 4.0;
                let [x, y] = match index {
                    0 if self.dim() > 1 => [x, y - 13.0],
                    3 => [x + half, y - 14.0],
                    _ => [x, y + 14.0],
                };
                canvas.text([x.clamp(half, WIDTH - half), y], &label, Anchor::Middle);
            }
            return;
        }
        for (index, edge) in self.edges.iter().enumerate() {
            let [dx, dy] = edge.on_page;
            let (length, [x, y]) =
                (dx.hypot(dy), if index == 2 { self.on_page(&[1.0]) } else { self.origin });
            let turn = format!(
                r#"transform="translate({x} {y}) rotate({:.1})""#,
                dy.atan2(dx).to_degrees()
            );
            canvas.group(&turn, |canvas| {
                let (side, inset) =
                    (if index == 1 { -1.0 } else { 1.0 }, if index == 2 { 8.0 } else { 0.0 });
                canvas.text(
                    [inset, 13.0 * side],
                    &fitted(&edge.labels[0], length / 2.0 - 6.0),
                    Anchor::Start,
                );
                canvas.text(
                    [length + inset / 2.0, 13.0 * side],
                    &fitted(&edge.labels[1], length / 2.0 - 6.0),
                    Anchor::End,
                );
                canvas.text(
                    [length / 2.0 + inset, 27.0 * side],
                    &fitted(&edge.labels[2], length),
                    Anchor::Middle,
                );
            });
        }
    }
}
