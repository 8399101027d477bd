//! `kind = "congestion"`: links whose latencies are formulas of the load `x`.

use gamedyn_formula::{Formulas, Graph};
use gamedyn_games::congestion::{Class, Latency, Link, Network, Trip};
use serde::Deserialize;

use super::context::{Context, Variables};
use super::value::Value;
use crate::error::Fault;
use crate::roads::{Factors, RoadOptions, Roads};

super::body!(File {
    links: Vec<Road>,
    trips: Vec<Demand>,
    #[serde(default)]
    zones: Vec<u64>,
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Road {
    from: u64,
    to: u64,
    latency: Value,
    toll: Option<Value>,
    length: Option<Value>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Demand {
    from: u64,
    to: u64,
    rate: Value,
}

impl File {
    pub(super) fn build(
        mut self,
        context: &Context,
        options: &RoadOptions,
    ) -> Result<Roads, Fault> {
        let trips = self
            .trips
            .iter()
            .map(|demand| Ok(Trip::new(demand.from, demand.to, context.number(&demand.rate)?)));
        if !options.trips.is_empty() {
            return Err(Fault::whole(
                "trips files only go with a TNTP network or a table of links; this game has its own trips",
            ));
        }
        let class = options.adjust(
            0,
            Class::new(trips.collect::<Result<Vec<_>, Fault>>()?),
            Factors::default(),
        )?;
        let heaviest =
            class.car_equivalents * class.trips.iter().map(|trip| trip.rate).sum::<f64>();
        let links = self.links.iter().map(|road| {
            let (toll, length) =
                (context.number_or(&road.toll, 0.0)?, context.number_or(&road.length, 0.0)?);
            Ok((
                road.from,
                road.to,
                Link { latency: road.latency(context, heaviest)?, toll, length },
            ))
        });
        let links: Vec<_> = links.collect::<Result<_, Fault>>()?;
        self.zones.sort_unstable();
        let network = Network::new(links)?.with_zones(|id| self.zones.binary_search(&id.0).is_ok());
        Ok(options.assemble(network, vec![class])?)
    }
}

impl Road {
    /// The latency, which is tried at loads up to the `heaviest` to see that it never falls.
    fn latency(&self, context: &Context, heaviest: f64) -> Result<Latency, Fault> {
        let graph = Graph::new();
        let names = ["x", "flow", "load"].into_iter().filter(|name| !context.is_parameter(name));
        let variables: Variables =
            names.map(|name| (name.to_owned(), Some(graph.variable(0)))).collect();
        let time = context.formula(&self.latency, &variables)?;
        let (value, slope) = (Formulas::new(&[time]), Formulas::new(&[time.derivative(0)]));
        let at = |formula: &Formulas, load: f64| {
            let mut output = [0.0];
            formula.evaluate(&[load], &mut output);
            output[0]
        };
        if let Some(rise) = time.derivative(0).constant() {
            return Ok(Latency::affine(at(&value, 0.0), rise));
        }
        let mut loads = (0..=256).map(|step| heaviest * f64::from(step) / 256.0);
        if let (Some(load), Value::Text(text)) =
            (loads.find(|&load| at(&slope, load) < 0.0 || at(&value, load) < 0.0), &self.latency)
        {
            return Err(context.fault(text, format!("\"{text}\" falls, or is negative, at a load of {load}; a latency must do neither up to the total demand")));
        }
        Ok(Latency::custom(move |load| at(&value, load), move |load| at(&slope, load)))
    }
}
