//! A road network, with each link as wide as its flow and coloured by its delay.

use std::collections::{HashMap, VecDeque};

use gamedyn_core::vector::extremes;
use gamedyn_games::congestion::{Network, NodeId};

use crate::Panel;
use crate::axis::number;
use crate::canvas::{Anchor, Canvas, INK, Point, WIDTH, separation};
use crate::legend::{Legend, Symbol};

const SHADES: usize = 12;

/// The map of `network` under these `loads`. Links of nodes that have no position are left out.
///
/// With no `positions` at all, nodes are set in columns by their distance from the first.
pub fn network_map(
    title: &str,
    network: &Network,
    loads: &[f64],
    positions: &[(NodeId, Point)],
) -> Panel {
    let (is_small, mut places) =
        (network.links().len() <= 100, vec![[f64::NAN; 2]; network.nodes().len()]);
    positions
        .iter()
        .filter_map(|&(id, place)| Some((network.node_index(id)?, place)))
        .for_each(|(node, place)| places[node as usize] = place);
    let places = fit(if positions.is_empty() { columns(network) } else { places });
    let links = network.links().iter().zip(network.ends()).zip(loads);
    let mut drawn = Vec::from_iter(links.filter_map(|((link, ends), &load)| {
        let [from, to] = ends.map(|node| places[node as usize]);
        let time = link.latency.value(load);
        (separation(from, to) > 0.0 && time.is_finite()).then(|| {
            (*ends, load, if time > 0.0 { 1.0 - link.latency.value(0.0) / time } else { 0.0 })
        })
    }));
    drawn.sort_by(|a, b| a.1.total_cmp(&b.1));
    let heaviest = drawn.last().map_or(0.0, |link| link.1).max(f64::MIN_POSITIVE);
    let worst = drawn.iter().map(|link| link.2).fold(0.01, f64::max);
    let colors = Vec::from_iter((0..SHADES).map(|shade| {
        format!(
            "#{:x}",
            colorous::PLASMA.eval_continuous(0.85 * shade as f64 / (SHADES - 1) as f64)
        )
    }));

    let (mut canvas, mut legend, mut parallels) =
        (Canvas::default(), Legend::default(), HashMap::new());
    canvas.title(title);
    let widest = (60.0 / (drawn.len() as f64).sqrt()).clamp(1.8, 5.0);
    for &(ends, load, delay) in &drawn {
        let ([from, to], width) =
            (ends.map(|node| places[node as usize]), 0.25 + widest * load / heaviest);
        let color = if load > 1e-6 * heaviest {
            &colors[((delay / worst * SHADES as f64) as usize).min(SHADES - 1)]
        } else {
            "#c8c8c8"
        };
        // Each link keeps to its right, and parallel ones bow out further.
        let bow = 70.0 * *parallels.entry(ends).and_modify(|count| *count += 1.0).or_insert(0.0f64);
        let right = [from[1] - to[1], to[0] - from[0]].map(|part| part / separation(from, to));
        let at = |share: f64, aside: f64| {
            [0, 1].map(|axis| {
                from[axis]
                    + share * (to[axis] - from[axis])
                    + (aside + 0.1 + width / 2.0) * right[axis]
            })
        };
        let [[a, b], [c, d], [e, f]] = [at(0.0, 0.0), at(0.5, bow), at(1.0, 0.0)];
        canvas.stroke(
            &format!("M{a:.1} {b:.1}Q{c:.1} {d:.1} {e:.1} {f:.1}"),
            color,
            if is_small { width.max(0.9) } else { width },
            false,
        );
        if drawn.len() <= 30 {
            canvas.arrowhead(at(0.4, bow / 2.0), at(0.5, bow / 2.0), 8.0 + 2.0 * width, color);
            canvas.text(at(0.5, bow / 2.0 + 17.0), &number(load, 3), Anchor::Middle);
        }
    }
    let has_room = is_small
        && (0..places.len()).all(|a| (0..a).all(|b| separation(places[a], places[b]) > 17.0));
    for (id, &place) in network
        .nodes()
        .iter()
        .zip(&places)
        .filter(|(id, place)| has_room && id.0 < 100 && place[0].is_finite())
    {
        canvas.circle(place, 8.0, "white", INK);
        canvas.text(place, &id.0.to_string(), Anchor::Middle);
    }
    for &place in places.iter().filter(|place| is_small && !has_room && place[0].is_finite()) {
        canvas.circle(place, 4.0, "white", INK);
    }
    legend.add(
        Symbol::Line { color: INK, is_dashed: false },
        &format!("width: flow, up to {}", number(heaviest, 3)),
    );
    legend.scale = Some(("delay, % of time".to_owned(), [0.0, 100.0 * worst], colors));
    let id = |node: u32| network.nodes()[node as usize].0 as f64;
    let rows = drawn
        .iter()
        .map(|&([from, to], load, delay)| vec![id(from), id(to), load, delay])
        .collect();
    Panel {
        height: legend.draw(&mut canvas, 278.0),
        canvas,
        title: title.to_owned(),
        series: vec![("from, to, load, delay".to_owned(), rows)],
    }
}

/// Scales `places` to the page, with north at the top.
fn fit(places: Vec<Point>) -> Vec<Point> {
    let [[left, right], [bottom, top]] = [0, 1].map(|axis| {
        extremes(&Vec::from_iter(
            places.iter().map(|place| place[axis]).filter(|part| part.is_finite()),
        ))
    });
    let scale = ((WIDTH - 50.0) / (right - left)).min(232.0 / (top - bottom)).min(1e100);
    places
        .iter()
        .map(|[x, y]| {
            [
                WIDTH / 2.0 + scale * (x - left.midpoint(right)),
                150.0 - scale * (y - bottom.midpoint(top)),
            ]
        })
        .collect()
}

fn columns(network: &Network) -> Vec<Point> {
    let count = network.nodes().len();
    let mut neighbours = vec![Vec::new(); count];
    network.ends().iter().for_each(|&[from, to]| neighbours[from as usize].push(to as usize));
    let (mut cells, mut heights) = (vec![None; count], vec![0.0; count + 1]);
    for root in 0..count {
        let mut pending = VecDeque::from([(root, 0)]);
        while let Some((node, depth)) = pending.pop_front() {
            if cells[node].is_none() {
                (cells[node], heights[depth]) =
                    (Some((depth, heights[depth])), heights[depth] + 1.0);
                pending.extend(neighbours[node].iter().map(|&next| (next, depth + 1)));
            }
        }
    }
    cells
        .into_iter()
        .flatten()
        .map(|(depth, row)| [depth as f64, 1.3 * ((heights[depth] - 1.0) / 2.0 - row)])
        .collect()
}
