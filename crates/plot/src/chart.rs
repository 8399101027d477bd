use gamedyn_core::{Profile, Trajectory};
use gamedyn_games::Names;

use crate::Panel;
use crate::axis::Axis;
use crate::canvas::{Anchor, COLORS, Canvas, INK, Point, WIDTH, fitted, path, text_width};
use crate::legend::{Legend, Symbol};

const TOP: f64 = 28.0;
const BOTTOM: f64 = 215.0;
const RIGHT: f64 = WIDTH - 18.0;
/// Beyond this many, series share a grey and have no entry in the legend.
const MOST_NAMED: usize = COLORS.len() - 1;

/// Curves, dots or stacked bars on two axes.
#[derive(Clone, Debug, Default)]
pub struct Chart {
    title: String,
    labels: [String; 2],
    are_logarithmic: [bool; 2],
    series: Vec<Series>,
    /// The names of the bars.
    categories: Vec<String>,
    /// The colours that have been used.
    count: usize,
}

#[derive(Clone, Debug)]
struct Series {
    name: String,
    symbol: Symbol,
    points: Vec<Point>,
}

impl Chart {
    /// An empty chart, with the labels of its horizontal and vertical axes.
    pub fn new(title: &str, x: &str, y: &str) -> Self {
        Self { title: title.to_owned(), labels: [x, y].map(str::to_owned), ..Self::default() }
    }

    /// The coordinates of a `trajectory` over time. The largest are named, and at most 200 are drawn.
    pub fn of_trajectory(title: &str, trajectory: &Trajectory, names: &Names) -> Self {
        let (samples, chart) = (trajectory.samples(), Self::new(title, "time", "strategy"));
        let Some((_, last)) = samples.last() else { return chart };
        let layout = last.layout();
        let mut places = Vec::from_iter(
            layout
                .ranges()
                .enumerate()
                .flat_map(|(player, own)| (0..own.len()).map(move |index| (player, index))),
        );
        if places.len() > MOST_NAMED {
            places.sort_by(|a, b| last[b.0][b.1].abs().total_cmp(&last[a.0][a.1].abs()));
        }
        places.into_iter().take(200).fold(chart, |chart, (player, index)| {
            chart.line(
                &names.qualified(player, layout.players(), &names.strategy(player, index)),
                samples.iter().map(|(time, profile)| [*time, profile[player][index]]),
            )
        })
    }

    /// A bar for each player, in which its strategy's coordinates are stacked.
    pub fn of_profile(title: &str, y: &str, profile: &Profile, names: &Names) -> Self {
        let players = profile.layout().players();
        let chart =
            Self::new(title, "", y).categories((0..players).map(|player| names.player(player)));
        let mut parts: Vec<(String, Vec<f64>)> = Vec::new();
        let longest = profile.strategies().map(<[f64]>::len).max().unwrap_or(0);
        for index in 0..longest {
            let amounts = profile
                .strategies()
                .enumerate()
                .filter_map(|(player, own)| Some((player, *own.get(index)?)));
            for (player, amount) in amounts.filter(|&(_, amount)| amount != 0.0) {
                let name = names.strategy(player, index);
                let place =
                    parts.iter().position(|part| part.0 == name).unwrap_or(parts.len().min(200));
                parts
                    .resize_with(parts.len().max(place + 1), || (name.clone(), vec![0.0; players]));
                parts[place].1[player] += amount;
            }
        }
        parts.into_iter().fold(chart, |chart, (name, amounts)| chart.bars(&name, amounts))
    }

    /// Renames the vertical axis.
    pub fn y_label(mut self, label: &str) -> Self {
        self.labels[1] = label.to_owned();
        self
    }

    /// Makes the horizontal axis logarithmic.
    pub fn log_x(mut self) -> Self {
        self.are_logarithmic[0] = true;
        self
    }

    /// Makes the vertical axis logarithmic. Values of 0 or less are then left out.
    pub fn log_y(mut self) -> Self {
        self.are_logarithmic[1] = true;
        self
    }

    fn with(
        mut self,
        name: &str,
        is_new: bool,
        symbol: impl Fn(&'static str) -> Symbol,
        points: Vec<Point>,
    ) -> Self {
        self.count += usize::from(is_new);
        let index = self.count.saturating_sub(1).min(MOST_NAMED);
        let name = if index < MOST_NAMED { name } else { "others" };
        self.series.push(Series { name: name.to_owned(), symbol: symbol(COLORS[index]), points });
        self
    }

    /// Adds a curve in the next colour.
    pub fn line(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(
            name,
            true,
            |color| Symbol::Line { color, is_dashed: false },
            Vec::from_iter(points),
        )
    }

    /// Adds a dashed curve in the last colour, such as the last curve's bound.
    pub fn dashed(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(
            name,
            false,
            |color| Symbol::Line { color, is_dashed: true },
            Vec::from_iter(points),
        )
    }

    /// Adds dots in the last colour.
    pub fn dots(self, name: &str, points: impl IntoIterator<Item = Point>) -> Self {
        self.with(name, false, Symbol::Dot, Vec::from_iter(points))
    }

    /// Names the bars.
    pub fn categories(self, names: impl IntoIterator<Item = String>) -> Self {
        Self { categories: Vec::from_iter(names), ..self }
    }

    /// Stacks one more amount on each bar, in the next colour.
    pub fn bars(self, name: &str, amounts: impl IntoIterator<Item = f64>) -> Self {
        let points =
            amounts.into_iter().enumerate().map(|(bar, amount)| [bar as f64, amount]).collect();
        self.with(name, true, |color| Symbol::Patch(color.to_owned()), points)
    }

    /// Each series' points, with a bar's as the two ends of its part.
    fn stacked(&self) -> Vec<Vec<Point>> {
        let mut stacks = Vec::new();
        let stack = |series: &Series| match series.symbol {
            Symbol::Patch(_) => {
                stacks.resize(stacks.len().max(series.points.len()), [0.0; 2]);
                let parts = series
                    .points
                    .iter()
                    .zip(&mut stacks)
                    .filter(|(point, _)| point[1] != 0.0)
                    .flat_map(|(&[bar, amount], ends)| {
                        let end = &mut ends[usize::from(amount < 0.0)];
                        *end += amount;
                        [[bar - 0.38, *end - amount], [bar + 0.38, *end]]
                    });
                parts.collect()
            }
            _ => series.points.clone(),
        };
        self.series.iter().map(stack).collect()
    }

    fn horizontal_ticks(&self, axis: &Axis, room: f64) -> Vec<(f64, String)> {
        if self.categories.is_empty() {
            let ticks = axis.ticks(6);
            return if ticks.iter().map(|(_, label)| text_width(label) + 14.0).sum::<f64>() > room {
                axis.ticks(3)
            } else {
                ticks
            };
        }
        let each = room / self.categories.len() as f64;
        let widest = self.categories.iter().map(|name| text_width(name) + 6.0).fold(0.0, f64::max);
        let stride = if each > 30.0 { 1 } else { (widest.min(60.0) / each).ceil() as usize };
        let named = self.categories.iter().enumerate().step_by(stride.max(1));
        named.map(|(bar, name)| (bar as f64, fitted(name, each * stride as f64 - 3.0))).collect()
    }
}

impl From<Chart> for Panel {
    fn from(chart: Chart) -> Self {
        let (stacked, mut canvas, mut legend) =
            (chart.stacked(), Canvas::default(), Legend::default());
        let ends = [-0.5, chart.categories.len() as f64 - 0.5]
            .into_iter()
            .filter(|_| !chart.categories.is_empty());
        let x = Axis::new(
            stacked.iter().flatten().map(|point| point[0]).chain(ends),
            chart.are_logarithmic[0],
            0.0,
        );
        let y = Axis::new(
            stacked.iter().flatten().map(|point| point[1]),
            chart.are_logarithmic[1],
            0.04,
        );
        let levels = y.ticks(6);
        let left = 29.0 + levels.iter().map(|(_, label)| text_width(label)).fold(18.0, f64::max);
        let place = |[a, b]: Point| {
            [left + x.share(a) * (RIGHT - left), BOTTOM - y.share(b) * (BOTTOM - TOP)]
        };

        canvas.title(&chart.title);
        for (value, label) in levels {
            let height = place([1.0, value])[1];
            canvas.line([[left, height], [RIGHT, height]], "#e6e6e6", 0.6);
            canvas.text([left - 5.0, height], &label, Anchor::End);
        }
        for (value, label) in chart.horizontal_ticks(&x, RIGHT - left) {
            let across = place([value, 1.0])[0];
            canvas.line([[across, BOTTOM], [across, BOTTOM + 3.5]], INK, 0.7);
            canvas.text([across, BOTTOM + 12.0], &label, Anchor::Middle);
        }
        canvas.text(
            [left.midpoint(RIGHT), BOTTOM + 27.0],
            &fitted(&chart.labels[0], RIGHT - left),
            Anchor::Middle,
        );
        canvas.upright_text([14.0, TOP.midpoint(BOTTOM)], &fitted(&chart.labels[1], BOTTOM));
        // The first series matter most, so they lie on top.
        for (series, points) in chart.series.iter().zip(&stacked).rev() {
            let points = Vec::from_iter(points.iter().copied().map(place));
            match &series.symbol {
                Symbol::Line { color, is_dashed } => canvas.stroke(
                    &path(points),
                    color,
                    if *is_dashed { 1.1 } else { 1.5 },
                    *is_dashed,
                ),
                Symbol::Patch(color) => {
                    points.as_chunks().0.iter().for_each(|&[from, to]: &[Point; 2]| {
                        canvas.rectangle(from, [to[0] - from[0], to[1] - from[1]], color);
                        canvas.line([[from[0], to[1]], to], "white", 0.4);
                    })
                }
                symbol => points
                    .into_iter()
                    .filter(|[a, b]| (a + b).is_finite())
                    .for_each(|point| symbol.draw(&mut canvas, point)),
            }
        }
        canvas.stroke(&path([[left, TOP], [left, BOTTOM], [RIGHT, BOTTOM]]), INK, 0.7, false);
        chart.series.iter().for_each(|series| legend.add(series.symbol.clone(), &series.name));
        let height =
            legend.draw(&mut canvas, BOTTOM + if chart.labels[0].is_empty() { 22.0 } else { 37.0 });
        let series = chart
            .series
            .into_iter()
            .map(|series| (series.name, series.points.into_iter().map(Vec::from).collect()));
        Self { canvas, height, title: chart.title, series: series.collect() }
    }
}
