use std::fmt;

use super::{NodeId, Trip};

/// Why a congestion game cannot be built or evaluated. Links and classes are counted from 0.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CongestionError {
    /// A link has a parameter that is negative or not a number.
    #[error("the link from {from} to {to} cannot have a {name} of {value}")]
    LinkParameter {
        /// The link's index.
        link: usize,
        /// Where it starts.
        from: NodeId,
        /// Where it ends.
        to: NodeId,
        /// The parameter's name.
        name: &'static str,
        /// The parameter's value.
        value: f64,
    },
    /// A link's cost is negative or not finite.
    #[error(
        "the link from {from} to {to} costs {cost} at a load of {load:?}; a cost must be finite and not negative"
    )]
    LinkCost {
        /// The link's index.
        link: usize,
        /// Where it starts.
        from: NodeId,
        /// Where it ends.
        to: NodeId,
        /// The load at which the cost was found.
        load: f64,
        /// The cost.
        cost: f64,
    },
    /// The demand does not fit through the queues.
    #[error(
        "the demand exceeds the capacity of the queues, among them the link from {from} to {to}"
    )]
    Overloaded {
        /// Where an overloaded link starts.
        from: NodeId,
        /// Where it ends.
        to: NodeId,
    },
    /// Flows times costs leave the range of double precision.
    #[error("the total cost overflows; use larger units for the trips or the costs")]
    Overflow,
    /// A setting, such as a class's car equivalents, is out of range.
    #[error("the {name} cannot be {value}")]
    Parameter {
        /// The setting's name.
        name: &'static str,
        /// Its value.
        value: f64,
    },
    /// A trip's rate is negative or not finite.
    #[error("there cannot be {} trips from {} to {}", .0.rate, .0.origin, .0.destination)]
    Rate(Trip),
    /// Some demand has no route.
    #[error(transparent)]
    Unreachable(#[from] Unreachable),
    /// A route is not a way through the network for one of the game's pairs.
    #[error("the route from {origin} to {destination} serves no trips along open links")]
    Route {
        /// Where the route claims to start.
        origin: NodeId,
        /// Where it claims to end.
        destination: NodeId,
    },
    /// Link flows do not carry the demand. It names a node where they fail to, if one shows it.
    #[error("the flows do not carry the demand{}", .0.map(|node| format!(" at node {node}")).unwrap_or_default())]
    Unbalanced(Option<NodeId>),
    /// A list has the wrong number of entries.
    #[error("expected {expected} {what}, found {found}")]
    Length {
        /// What the list holds.
        what: &'static str,
        /// The length that the game needs.
        expected: usize,
        /// The length that was given.
        found: usize,
    },
    /// The game is past a stated limit.
    #[error("more than {limit} {what}")]
    TooLarge {
        /// What there is too much of.
        what: &'static str,
        /// The limit.
        limit: usize,
    },
}

impl CongestionError {
    /// The index of the link at fault, if one is.
    pub fn link(&self) -> Option<usize> {
        match *self {
            Self::LinkParameter { link, .. } | Self::LinkCost { link, .. } => Some(link),
            _ => None,
        }
    }

    pub(super) fn check_length(
        what: &'static str,
        expected: usize,
        found: usize,
    ) -> Result<(), Self> {
        if expected == found { Ok(()) } else { Err(Self::Length { what, expected, found }) }
    }

    pub(super) fn check_setting(
        name: &'static str,
        value: f64,
        in_range: bool,
    ) -> Result<(), Self> {
        if in_range && value.is_finite() { Ok(()) } else { Err(Self::Parameter { name, value }) }
    }
}

/// Demand between nodes that no route joins.
#[derive(Clone, Debug, Default, PartialEq, thiserror::Error)]
pub struct Unreachable {
    /// The first few such trips.
    pub first: Vec<Trip>,
    /// The number of such pairs.
    pub pairs: usize,
    /// Their total rate.
    pub rate: f64,
}

impl Unreachable {
    const LISTED: usize = 5;

    pub(super) fn add(&mut self, trip: Trip) {
        if self.first.len() < Self::LISTED {
            self.first.push(trip);
        }
        self.pairs += 1;
        self.rate += trip.rate;
    }
}

impl fmt::Display for Unreachable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Through single precision, the total prints without the noise of its summation.
        let total = self.rate as f32;
        let pairs = if self.pairs == 1 { "pair" } else { "pairs" };
        let listed: Vec<_> = self
            .first
            .iter()
            .map(|trip| format!("{} → {}", trip.origin, trip.destination))
            .collect();
        let more = if self.pairs > listed.len() { ", …" } else { "" };
        let (count, listed) = (self.pairs, listed.join(", "));
        write!(
            formatter,
            "no route for {count} {pairs} with {total} trips in total: {listed}{more}"
        )
    }
}
