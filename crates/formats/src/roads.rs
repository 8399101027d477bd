//! What the readers of road networks share.

use std::path::PathBuf;

use gamedyn_games::congestion::{Class, CongestionError, CongestionGame, Network, Unreachable};

use crate::error::Fault;

/// How to read a road network.
///
/// A factor given here overrides one in a trips file, which overrides one in the network file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RoadOptions {
    /// A trips file for each vehicle class. With none, the one beside the network file.
    pub trips: Vec<PathBuf>,
    /// The car equivalents of each class in turn; 1 for those past the end of the list.
    pub car_equivalents: Vec<f64>,
    /// The time that a unit of toll is worth; otherwise `<TOLL FACTOR>`, or 0.
    pub toll_factor: Option<f64>,
    /// The time that a unit of length is worth; otherwise `<DISTANCE FACTOR>`, or 0.
    pub distance_factor: Option<f64>,
    /// What to multiply all trips by; otherwise `<DEMAND MULTIPLIER>`, or 1.
    pub demand_scale: Option<f64>,
    /// Whether to leave out demand that has no route, which is otherwise an error.
    pub drop_unreachable: bool,
}

/// A road network with its demand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Roads {
    /// The game.
    pub game: CongestionGame,
    /// The demand that was left out for having no route.
    pub dropped: Option<Unreachable>,
}

/// The factors that a file, or the options, may give.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Factors {
    pub toll: Option<f64>,
    pub distance: Option<f64>,
    pub demand: Option<f64>,
}

impl Factors {
    /// What a file of trips means where it says nothing.
    pub(crate) const NEUTRAL: Self =
        Self { toll: Some(0.0), distance: Some(0.0), demand: Some(1.0) };

    /// These, with `others` for those that are missing.
    pub(crate) fn or(self, others: Self) -> Self {
        Self {
            toll: self.toll.or(others.toll),
            distance: self.distance.or(others.distance),
            demand: self.demand.or(others.demand),
        }
    }
}

impl RoadOptions {
    /// Sets [`trips`](Self::trips).
    pub fn trips(self, paths: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        Self { trips: paths.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`car_equivalents`](Self::car_equivalents).
    pub fn car_equivalents(self, loads: impl Into<Vec<f64>>) -> Self {
        Self { car_equivalents: loads.into(), ..self }
    }

    /// Sets [`toll_factor`](Self::toll_factor).
    pub fn toll_factor(self, factor: impl Into<Option<f64>>) -> Self {
        Self { toll_factor: factor.into(), ..self }
    }

    /// Sets [`distance_factor`](Self::distance_factor).
    pub fn distance_factor(self, factor: impl Into<Option<f64>>) -> Self {
        Self { distance_factor: factor.into(), ..self }
    }

    /// Sets [`demand_scale`](Self::demand_scale).
    pub fn demand_scale(self, factor: impl Into<Option<f64>>) -> Self {
        Self { demand_scale: factor.into(), ..self }
    }

    /// Sets [`drop_unreachable`](Self::drop_unreachable).
    pub fn drop_unreachable(self, drop_unreachable: bool) -> Self {
        Self { drop_unreachable, ..self }
    }

    /// `game`, with these factors in place of its own. Trips files are not read.
    pub fn apply(&self, game: CongestionGame) -> Result<Roads, CongestionError> {
        if *self == Self::default() {
            return Ok(Roads { game, dropped: None });
        }
        let classes = game.classes().into_iter().enumerate();
        let classes = classes.map(|(index, class)| self.adjust(index, class, Factors::default()));
        self.assemble(game.network().clone(), classes.collect::<Result<_, _>>()?)
    }

    /// The `class` with this `index`, under these factors or else those of its `files`.
    pub(crate) fn adjust(
        &self,
        index: usize,
        mut class: Class,
        files: Factors,
    ) -> Result<Class, CongestionError> {
        let given = Factors {
            toll: self.toll_factor,
            distance: self.distance_factor,
            demand: self.demand_scale,
        };
        let factors = given.or(files);
        let scale = factors.demand.unwrap_or(1.0);
        if !(0.0..f64::INFINITY).contains(&scale) {
            return Err(CongestionError::Parameter { name: "demand multiplier", value: scale });
        }
        class.trips.iter_mut().for_each(|trip| trip.rate *= scale);
        class.toll_factor = factors.toll.unwrap_or(class.toll_factor);
        class.distance_factor = factors.distance.unwrap_or(class.distance_factor);
        class.car_equivalents =
            self.car_equivalents.get(index).copied().unwrap_or(class.car_equivalents);
        Ok(class)
    }

    /// The game of `classes` on `network`, without unreachable demand if that is allowed.
    pub(crate) fn assemble(
        &self,
        network: Network,
        classes: Vec<Class>,
    ) -> Result<Roads, CongestionError> {
        match CongestionGame::dropping_unreachable(network, classes)? {
            (_, Some(unreachable)) if !self.drop_unreachable => Err(unreachable.into()),
            (game, dropped) => Ok(Roads { game, dropped }),
        }
    }
}

/// Points an error about a link at that link's line.
pub(crate) fn at_link(error: CongestionError, lines: &[usize]) -> Fault {
    Fault { line: error.link().map(|link| lines[link]), cause: error.into() }
}
