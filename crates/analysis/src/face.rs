//! The faces of a product of flat sets.
//!
//! The product is cut into blocks. A block shares a mass among its *slots*: its coordinates and,
//! for a budget or an interval, what is left over. A face says which slots of each block are in use.

use faer::Mat;
use gamedyn_core::Domain;
use gamedyn_geometry::Set;

use crate::AnalysisError;

/// A move that adds 1 to one coordinate and takes 1 from another. Either may be the leftover.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Direction {
    pub to: Option<usize>,
    pub from: Option<usize>,
}

impl Direction {
    /// The coordinates that change, with their changes.
    pub(crate) fn entries(self) -> impl Iterator<Item = (usize, f64)> {
        self.to.map(|to| (to, 1.0)).into_iter().chain(self.from.map(|from| (from, -1.0)))
    }

    pub(crate) fn dot(self, vector: &[f64]) -> f64 {
        self.entries().map(|(index, sign)| sign * vector[index]).sum()
    }

    /// The size of the terms of `dot`, which sets its rounding error.
    pub(crate) fn size(self, vector: &[f64]) -> f64 {
        self.entries().map(|(index, _)| vector[index].abs()).sum()
    }

    /// Writes J·d, for a Jacobian stored by columns.
    pub(crate) fn image(self, jacobian: &[f64], image: &mut [f64]) {
        image.fill(0.0);
        for (column, sign) in self.entries() {
            let slopes = &jacobian[column * image.len()..];
            image.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += sign * slope);
        }
    }
}

/// DᵀJD for the `directions` D, and the size of each row's terms.
pub(crate) fn restrict(jacobian: &[f64], directions: &[Direction]) -> (Mat<f64>, Vec<f64>) {
    let dim = jacobian.len().isqrt();
    let mut sizes = vec![0.0f64; directions.len()];
    let matrix = Mat::from_fn(directions.len(), directions.len(), |row, column| {
        let terms = directions[column].entries().map(|(index, sign)| {
            let slopes = &jacobian[index * dim..][..dim];
            sizes[row] = sizes[row].max(directions[row].size(slopes));
            sign * directions[row].dot(slopes)
        });
        terms.sum()
    });
    (matrix, sizes)
}

#[derive(Clone, Debug)]
enum Block {
    /// Slots whose amounts, above `origin`, add up to `mass`. The leftover, if any, comes first.
    Shared { slots: Vec<Option<usize>>, origin: f64, mass: f64 },
    /// A coordinate with one bound, from which it runs in the direction `sign`. Its slot 1 is "off the bound".
    Ray { index: usize, bound: f64, sign: f64 },
    /// A coordinate with no bound, or inside a ball.
    Free(usize),
}

/// A quantity that is positive inside a face: `constant` + Σ weight·x, as a share of its block.
#[derive(Clone, Debug)]
pub(crate) struct Slack {
    constant: f64,
    terms: Vec<(usize, f64)>,
}

impl Slack {
    pub(crate) fn at(&self, point: &[f64]) -> f64 {
        self.constant + self.change(point)
    }

    pub(crate) fn change(&self, step: &[f64]) -> f64 {
        self.terms.iter().map(|&(index, weight)| weight * step[index]).sum()
    }
}

/// For each block, the slots in use.
pub(crate) type Supports = Vec<Vec<usize>>;

pub(crate) struct Face {
    /// A point inside it.
    pub center: Vec<f64>,
    /// A basis of the moves within it. Each has a `to`, which no other touches.
    pub directions: Vec<Direction>,
    /// The moves that bring one more slot into use.
    pub exits: Vec<Direction>,
    pub slacks: Vec<Slack>,
}

pub(crate) struct Faces {
    blocks: Vec<Block>,
    dim: usize,
    /// Whether some set is a ball, whose sphere is left out.
    pub has_curved_set: bool,
}

impl Faces {
    pub(crate) fn new(sets: &[Set]) -> Result<Self, AnalysisError> {
        let mut faces = Self { blocks: Vec::new(), dim: 0, has_curved_set: false };
        sets.iter().try_for_each(|set| faces.add(set))?;
        Ok(faces)
    }

    fn add(&mut self, set: &Set) -> Result<(), AnalysisError> {
        let own = self.dim..self.dim + set.dim();
        match set {
            Set::Simplex(_) | Set::Budget(_) => {
                let leftover = matches!(set, Set::Budget(_)).then_some(None);
                let slots = leftover.into_iter().chain(own.clone().map(Some)).collect();
                self.blocks.push(Block::Shared { slots, origin: 0.0, mass: set.radius() });
            }
            Set::Bounds(bounds) => self.blocks.extend(own.clone().zip(bounds.intervals()).map(
                |(index, &[lower, upper])| match (lower.is_finite(), upper.is_finite()) {
                    (true, true) => Block::Shared {
                        slots: vec![None, Some(index)],
                        origin: lower,
                        mass: upper - lower,
                    },
                    (true, false) => Block::Ray { index, bound: lower, sign: 1.0 },
                    (false, true) => Block::Ray { index, bound: upper, sign: -1.0 },
                    (false, false) => Block::Free(index),
                },
            )),
            Set::Ball(_) => {
                self.blocks.extend(own.clone().map(Block::Free));
                self.has_curved_set = true;
            }
            Set::Product(product) => {
                product.factors().try_for_each(|(factor, _)| self.add(factor))?
            }
            _ => return Err(AnalysisError::CustomSet),
        }
        self.dim = own.end;
        Ok(())
    }

    fn slots(block: &Block) -> usize {
        match block {
            Block::Shared { slots, .. } => slots.len(),
            Block::Ray { .. } => 2,
            Block::Free(_) => 1,
        }
    }

    /// The face with every slot in use.
    pub(crate) fn interior(&self) -> Supports {
        self.blocks.iter().map(|block| (0..Self::slots(block)).collect()).collect()
    }

    /// The face of `point`, where a share of up to `negligible` is none.
    pub(crate) fn locate(&self, point: &[f64], negligible: f64) -> Supports {
        let in_use = |block: &Block| {
            let slacks = Self::slacks(block, &Vec::from_iter(0..Self::slots(block)));
            let positive = (0..slacks.len()).filter(|&slot| slacks[slot].at(point) > negligible);
            match block {
                Block::Shared { .. } => positive.collect(),
                _ => (0..=positive.count()).collect(),
            }
        };
        self.blocks.iter().map(in_use).collect()
    }

    /// The faces that use `extra` slots beyond one in each block, or `None` if there are more than `limit`.
    pub(crate) fn list(&self, extra: usize, limit: usize) -> Option<Vec<Supports>> {
        let mut room: usize = self.blocks.iter().map(|block| Self::slots(block) - 1).sum();
        let mut partial = vec![(Supports::new(), extra)];
        for block in &self.blocks {
            let slots = Self::slots(block);
            room -= slots - 1;
            let mut longer = Vec::new();
            // Each partial face that is kept can be completed, so there are never more than there are faces.
            for (supports, left) in partial {
                for used in left.saturating_sub(room)..=left.min(slots - 1) {
                    for support in subsets(slots, used + 1)
                        .filter(|support| matches!(block, Block::Shared { .. }) || support[0] == 0)
                    {
                        longer.push(([&supports[..], &[support]].concat(), left - used));
                        if longer.len() > limit {
                            return None;
                        }
                    }
                }
            }
            partial = longer;
        }
        Some(
            partial
                .into_iter()
                .filter(|(_, left)| *left == 0)
                .map(|(supports, _)| supports)
                .collect(),
        )
    }

    fn slacks(block: &Block, support: &[usize]) -> Vec<Slack> {
        match *block {
            Block::Shared { ref slots, origin, mass } => {
                let slack = |&slot: &usize| match slots[slot] {
                    Some(index) => {
                        Slack { constant: -origin / mass, terms: vec![(index, 1.0 / mass)] }
                    }
                    None => Slack {
                        constant: 1.0 + origin / mass,
                        terms: slots.iter().flatten().map(|&index| (index, -1.0 / mass)).collect(),
                    },
                };
                support.iter().map(slack).collect()
            }
            Block::Ray { index, bound, sign } if support.len() == 2 => {
                vec![Slack { constant: -sign * bound, terms: vec![(index, sign)] }]
            }
            Block::Ray { .. } | Block::Free(_) => Vec::new(),
        }
    }

    pub(crate) fn face(&self, supports: &Supports) -> Face {
        let mut face = Face {
            center: vec![0.0; self.dim],
            directions: Vec::new(),
            exits: Vec::new(),
            slacks: Vec::new(),
        };
        for (block, support) in self.blocks.iter().zip(supports) {
            face.slacks.extend(Self::slacks(block, support));
            match *block {
                Block::Shared { ref slots, origin, mass } => {
                    for (slot, &to) in slots.iter().enumerate() {
                        let is_used = support.binary_search(&slot).is_ok();
                        to.into_iter().for_each(|index| {
                            face.center[index] =
                                origin + f64::from(is_used) * mass / support.len() as f64
                        });
                        let list = if is_used { &mut face.directions } else { &mut face.exits };
                        list.extend(
                            (slot != support[0])
                                .then_some(Direction { to, from: slots[support[0]] }),
                        );
                    }
                }
                Block::Ray { index, bound, sign } if support.len() == 1 => {
                    face.center[index] = bound;
                    face.exits.push(Direction {
                        to: (sign > 0.0).then_some(index),
                        from: (sign < 0.0).then_some(index),
                    });
                }
                Block::Ray { index, bound, sign } => {
                    face.center[index] = bound + sign;
                    face.directions.push(Direction { to: Some(index), from: None });
                }
                Block::Free(index) => {
                    face.directions.push(Direction { to: Some(index), from: None })
                }
            }
        }
        face
    }
}

impl Face {
    /// The move Σ weightₖ · directionₖ.
    pub(crate) fn step(&self, weights: impl IntoIterator<Item = f64>) -> Vec<f64> {
        let mut step = vec![0.0; self.center.len()];
        for (direction, weight) in self.directions.iter().zip(weights) {
            direction.entries().for_each(|(index, sign)| step[index] += sign * weight);
        }
        step
    }

    /// The largest multiple of `step` that `point` can take before it leaves the face.
    pub(crate) fn reach(&self, point: &[f64], step: &[f64]) -> f64 {
        let falling = self.slacks.iter().filter(|slack| slack.change(step) < 0.0);
        falling.map(|slack| slack.at(point) / -slack.change(step)).fold(f64::INFINITY, f64::min)
    }
}

/// The subsets of `0..count` of one `size`, in dictionary order.
pub(crate) fn subsets(count: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
    std::iter::successors((size <= count).then(|| Vec::from_iter(0..size)), move |last| {
        let place = (0..size).rfind(|&place| last[place] < count - size + place)?;
        Some(last[..place].iter().copied().chain(last[place] + 1..).take(size).collect())
    })
}
