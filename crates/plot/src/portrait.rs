use gamedyn_analysis::{RestPoint, Stability, rest_points};
use gamedyn_core::vector::extremes;
use gamedyn_core::{ConvexGame, Flow, Profile, Trajectory, sup_distance};
use gamedyn_dynamics::{ScoreFlow, Simulation};
use gamedyn_games::Names;
use gamedyn_geometry::manifold::Kind;
use gamedyn_geometry::{Bounds, Manifold, Set};

use crate::canvas::{COLORS, Canvas, INK, Point, path, separation};
use crate::contour::Mesh;
use crate::frame::{Frame, HEIGHT};
use crate::legend::{Legend, Symbol};
use crate::{Panel, PlotError, orbits};

const BANDS: usize = 12;
const TINTS: [&str; 6] = ["#c4def0", "#f7d9c0", "#c2e8da", "#f0d7e6", "#f9efb8", "#dcdcdc"];

/// A phase portrait on a segment, a triangle, a square, a cube or a tetrahedron.
///
/// Shades, level sets and basins only show on the triangle and the square. A profile that does not fit the
/// sets is left out.
#[derive(Clone, Debug)]
pub struct Portrait {
    frame: Frame,
    title: String,
    /// The shades, the curves and the marks, from the bottom up.
    layers: [Canvas; 3],
    /// What limits the feasible part of the frame.
    manifold: Option<Manifold>,
    legend: Legend,
    series: Vec<(String, Vec<Vec<f64>>)>,
    /// The colours that have been used.
    count: usize,
    ends: Vec<Profile>,
    arrowheads: Vec<Point>,
}

impl Portrait {
    /// An empty portrait of players with these `sets`.
    pub fn new(sets: &[Set], names: &Names) -> Result<Self, PlotError> {
        let frame = Frame::new(sets, names).ok_or(PlotError::Shape)?;
        let (layers, legend, series, ends) = Default::default();
        Ok(Self {
            frame,
            title: String::new(),
            layers,
            manifold: None,
            legend,
            series,
            count: 0,
            arrowheads: Vec::new(),
            ends,
        })
    }

    /// The replicator in `game`: its speed, its orbits and its rest points.
    pub fn of_replicator<G: ConvexGame<Set = Set> + Clone + Sync>(
        game: &G,
        names: &Names,
    ) -> Result<Self, PlotError> {
        let (portrait, mut flow) =
            (Self::new(game.sets(), names)?, ScoreFlow::replicator(game.clone())?);
        Ok(portrait.speed(&mut flow).orbits(&mut flow).rest_points(&rest_points(game)?.points))
    }

    /// An empty portrait of a `manifold` in two or three variables, within a `view` of each player's.
    pub fn on_manifold(
        manifold: &Manifold,
        view: &[Bounds],
        names: &Names,
    ) -> Result<Self, PlotError> {
        let portrait = Self::new(&Vec::from_iter(view.iter().cloned().map(Set::from)), names)?;
        Ok(Self { manifold: Some(manifold.clone()), ..portrait })
    }

    /// The least of the inequalities' functions at each node, if there is a manifold.
    fn slacks(&self, mesh: &Mesh) -> Option<Vec<f64>> {
        let manifold = self.manifold.as_ref().filter(|_| !mesh.nodes.is_empty())?;
        let slack = |node: &Vec<f64>| {
            let values =
                manifold.values(self.frame.profile(node).flat()).into_iter().zip(manifold.kinds());
            values
                .filter(|(_, kind)| **kind != Kind::Equality)
                .fold(1.0, |least, (value, _)| if value >= least { least } else { value })
        };
        Some(mesh.nodes.iter().map(slack).collect())
    }

    /// Sets the title.
    pub fn title(self, title: &str) -> Self {
        Self { title: title.to_owned(), ..self }
    }

    fn bands(
        mut self,
        name: &str,
        with_lines: bool,
        mut quantity: impl FnMut(&Profile) -> f64,
    ) -> Self {
        let mesh = Mesh::new(&self.frame, 60);
        let mut values =
            Vec::from_iter(mesh.nodes.iter().map(|node| quantity(&self.frame.inward(node, 1e-4))));
        let slacks = self.slacks(&mesh).unwrap_or_default();
        let counts = |&node: &usize| {
            values[node].is_finite() && slacks.get(node).is_none_or(|&slack| slack >= 0.0)
        };
        let mut finite = Vec::from_iter((0..values.len()).filter(counts).map(|node| values[node]));
        let [least, most] = extremes(&finite);
        if most <= least {
            return self;
        }
        // A quantity that soars at the edge must not take all the colours.
        let rank = finite.len() * 9 / 10;
        let most = most.min(
            least
                + 2.0
                    * (finite
                        .select_nth_unstable_by(rank, f64::total_cmp)
                        .1
                        .max(least + 1e-9 * (most - least))
                        - least),
        );
        values.iter_mut().filter(|value| value.is_nan()).for_each(|value| *value = least);
        let colors = Vec::from_iter((0..BANDS).map(|band| {
            format!(
                "#{:x}",
                colorous::YELLOW_GREEN_BLUE
                    .eval_continuous(0.02 + 0.56 * band as f64 / (BANDS - 1) as f64)
            )
        }));
        for (band, color) in colors.iter().enumerate() {
            let level = if band == 0 {
                f64::MIN
            } else {
                least + (most - least) * band as f64 / BANDS as f64
            };
            let region = mesh.region(&values, level);
            self.layers[0].fill(&region, color);
            if with_lines {
                self.layers[0].stroke(&region, "white", 0.7, false);
            }
        }
        self.legend.scale = Some((
            name.to_owned(),
            [if least.abs() < 2e-2 * (most - least) { 0.0 } else { least }, most],
            colors,
        ));
        self
    }

    /// Shades by the speed of `flow`.
    pub fn speed(self, flow: &mut impl Flow) -> Self {
        self.bands("speed", false, |profile| orbits::speed(flow, profile))
    }

    /// Shades by a `quantity`, such as a potential, and draws its level sets.
    pub fn levels(self, name: &str, quantity: impl FnMut(&Profile) -> f64) -> Self {
        self.bands(name, true, quantity)
    }

    /// Tints the basins of the points at which `flow` settles.
    pub fn basins(mut self, flow: &(impl Flow + Clone + Sync)) -> Result<Self, PlotError> {
        let mesh =
            Mesh::new(&self.frame, if flow.smoothness().step().is_some() { 24 } else { 200 });
        let starts = Vec::from_iter(
            mesh.nodes
                .iter()
                .map(|node| self.frame.inward(&[node[0] + 1e-6, node[1] - 3e-6], 1e-3)),
        );
        let time = 60.0 * orbits::crossing_time(&mut flow.clone(), &self.frame);
        let basins = Simulation::until(time).tolerance(1e-6).basins(flow, &starts)?;
        for (index, (attractor, tint)) in basins.attractors.iter().zip(TINTS).enumerate() {
            let inside =
                Vec::from_iter(basins.labels.iter().map(|label| f64::from(*label == Some(index))));
            self.layers[0].fill(&mesh.region(&inside, 0.4), tint);
            self.legend.add(
                Symbol::Patch(tint.to_owned()),
                &format!("basin, {:.0}%", 100.0 * attractor.starts as f64 / starts.len() as f64),
            );
        }
        Ok(self)
    }

    /// Draws orbits of `flow` that cover the frame evenly.
    pub fn orbits(mut self, flow: &mut impl Flow) -> Self {
        if self.frame.fits(&Profile::zeros(flow.layout())) {
            for (index, orbit) in orbits::spread(flow, &self.frame).into_iter().enumerate() {
                // In space, colours tell apart the orbits that cross on the page.
                let color = if self.frame.dim() == 3 { COLORS[index % 7] } else { INK };
                self.curve(&format!("orbit {}", index + 1), &orbit, color, 0.8);
                self.ends.extend(orbit.last().cloned());
            }
        }
        self
    }

    /// Draws one `trajectory` in the next colour, with a dot at its start.
    pub fn trajectory(self, name: &str, trajectory: &Trajectory) -> Self {
        self.path(name, trajectory.samples().iter().map(|(_, profile)| profile.clone()))
    }

    /// The same for any `profiles` in order. With no `name` it keeps the last colour.
    pub fn path(mut self, name: &str, profiles: impl IntoIterator<Item = Profile>) -> Self {
        let profiles =
            Vec::from_iter(profiles.into_iter().filter(|profile| self.frame.fits(profile)));
        self.count += usize::from(!name.is_empty() || self.count == 0);
        let color =
            COLORS[if name.is_empty() && self.count == 1 { 1 } else { (self.count - 1) % 7 }];
        self.curve(name, &profiles, color, 1.4);
        profiles.first().into_iter().for_each(|start| {
            Symbol::Dot(color).draw(&mut self.layers[1], self.frame.place(start))
        });
        self.legend.add(Symbol::Line { color, is_dashed: false }, name);
        self
    }

    fn curve(&mut self, name: &str, profiles: &[Profile], color: &str, width: f64) {
        let points: Vec<Point> = profiles.iter().map(|profile| self.frame.place(profile)).collect();
        self.layers[1].stroke(&path(points.iter().copied()), color, width, false);
        let total: f64 = points.windows(2).map(|pair| separation(pair[0], pair[1])).sum();
        let (spacing, mut length) = ((total / (total / 170.0).ceil()).max(total / 8.0), 0.0);
        for pair in points.windows(2).filter(|_| total > 14.0) {
            let step = separation(pair[0], pair[1]);
            let ahead = (0.4 * spacing - length).rem_euclid(spacing);
            if ahead < step {
                let tip = [0, 1].map(|axis| {
                    pair[0][axis] + (ahead / step).max(1e-3) * (pair[1][axis] - pair[0][axis])
                });
                if self.arrowheads.iter().all(|&other| separation(other, tip) > 13.0) {
                    self.layers[1].arrowhead(pair[0], tip, 5.5 + 1.6 * width, color);
                    self.arrowheads.push(tip);
                }
            }
            length += step;
        }
        self.series.push((
            name.to_owned(),
            profiles.iter().map(|profile| profile.flat().to_vec()).collect(),
        ));
    }

    /// Marks one point by its `stability`.
    pub fn mark(mut self, profile: &Profile, stability: Stability) -> Self {
        if self.frame.fits(profile) {
            let name = stability.to_string();
            Symbol::Rest(stability).draw(&mut self.layers[2], self.frame.place(profile));
            self.legend.add(Symbol::Rest(stability), &name);
            self.series.push((name, vec![profile.flat().to_vec()]));
        }
        self
    }

    /// Marks the rest points that an analysis found.
    pub fn rest_points(self, points: &[RestPoint]) -> Self {
        points
            .iter()
            .fold(self, |portrait, point| portrait.mark(&point.profile, point.local.stability))
    }

    /// For any `flow`, marks those `candidates` and ends of its orbits at which it rests, by what short runs show.
    pub fn observed_rest_points(
        mut self,
        flow: &mut impl Flow,
        candidates: impl IntoIterator<Item = Profile>,
    ) -> Self {
        let (time, mut marked) = (orbits::crossing_time(flow, &self.frame), Vec::<Profile>::new());
        let size = self.frame.size();
        let ends = Vec::from_iter(
            self.ends.iter().filter_map(|end| orbits::follow(flow, end, 30.0 * time).pop()),
        );
        for point in candidates.into_iter().chain(ends) {
            let is_new = self.frame.fits(&point)
                && marked
                    .iter()
                    .all(|known| sup_distance(known.flat(), point.flat()) > 0.03 * size);
            let orbit = if is_new { orbits::follow(flow, &point, time) } else { Vec::new() };
            if orbit.last().is_some_and(|end| sup_distance(end.flat(), point.flat()) < 1e-4 * size)
            {
                let stability = orbits::observed_stability(flow, &self.frame, &point);
                self = self.mark(&point, stability);
                marked.push(point);
            }
        }
        self
    }
}

impl From<Portrait> for Panel {
    fn from(portrait: Portrait) -> Self {
        let mesh = Mesh::new(&portrait.frame, if portrait.manifold.is_some() { 160 } else { 1 });
        let outline = portrait.slacks(&mesh).map(|slacks| mesh.region(&slacks, 0.0));
        let Portrait { frame, title, layers: [shades, curves, marks], legend, series, .. } =
            portrait;
        let mut canvas = Canvas::default();
        canvas.title(&title);
        if let Some(outline) = &outline {
            canvas.clipped(outline, |canvas| canvas.0 += &shades.0);
            canvas.stroke(outline, INK, 0.9, false);
        } else {
            canvas.0 += &shades.0;
        }
        frame.draw(&mut canvas);
        canvas.clipped(&format!("M0 22h320V{HEIGHT}H0z"), |canvas| {
            canvas.0 += &(curves.0 + &marks.0)
        });
        Self { height: legend.draw(&mut canvas, HEIGHT + 3.0), canvas, title, series }
    }
}
