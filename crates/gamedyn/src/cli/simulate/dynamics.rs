//! From the options to a flow.

use std::sync::Arc;

use clap::{Args, ValueEnum};
use gamedyn::dynamics::rules::{Protocol, SmoothResponse};
use gamedyn::dynamics::{DirectFlow, Generations, Rate, ScoreFlow};
use gamedyn::geometry::kernels::Power;
use gamedyn::geometry::{Burg, Entropy, Euclidean, Set, Tsallis};
use gamedyn::{AnyRegularizer, ConvexGame, Flow};

use super::Job;
use super::single::Traits;
use crate::error::Error;

#[derive(Args)]
pub struct DynamicsArgs {
    /// The learning dynamic
    #[arg(long, value_enum, default_value_t)]
    dynamics: Dynamics,
    /// entropy, euclidean, tsallis, tsallis:Q or burg: one for everyone, or one for each player
    /// [default: entropy where it is defined]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = regularizer)]
    regularizer: Vec<Kind>,
    /// The learning rate: one for everyone, or one for each player
    #[arg(long, value_name = "RATE,...", value_delimiter = ',', default_value = "1")]
    rate: Vec<f64>,
    /// Divide the rate of a score dynamic by (1 + t) to this power
    #[arg(long, value_name = "POWER")]
    rate_decay: Option<f64>,
    /// The noise of the logit dynamic, in units of payoff [default: 0.1]
    #[arg(long)]
    noise: Option<f64>,
    /// The rate of the mutation dynamic [default: 0.01]
    #[arg(long)]
    mutation: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Dynamics {
    /// Play the regulariser's choice for the payoffs so far; with entropy, the replicator
    #[default]
    #[value(aliases = ["exponential-learning", "cumulative", "mirror"])]
    Replicator,
    /// Follow the payoffs' gradient in the regulariser's Hessian metric
    Hessian,
    /// Follow the payoffs, projected on the tangent cone
    Projection,
    /// Move towards a best reply
    BestResponse,
    /// Move towards the regulariser's choice for the current payoffs
    #[value(alias = "logit-response")]
    Logit,
    /// Brown, von Neumann and Nash: move towards what beats the average
    #[value(alias = "brown-von-neumann-nash")]
    Bnn,
    /// Switch to each better strategy in proportion to the gain
    Smith,
    /// The replicator with mutation
    #[value(alias = "replicator-mutator")]
    Mutation,
    /// The replicator in discrete generations, each of which lasts one --step
    #[value(alias = "discrete-replicator")]
    Generations,
}

#[derive(Clone, Copy)]
enum Kind {
    Entropy,
    Euclidean,
    Tsallis(Power),
    Burg,
}

fn regularizer(text: &str) -> Result<Kind, String> {
    match (text, text.strip_prefix("tsallis:").and_then(|exponent| exponent.parse().ok())) {
        ("entropy" | "fermi-dirac", _) => Ok(Kind::Entropy),
        ("euclidean", _) => Ok(Kind::Euclidean),
        ("tsallis", _) => Ok(Kind::Tsallis(Power::default())),
        ("burg", _) => Ok(Kind::Burg),
        (_, Some(exponent)) => {
            Power::new(exponent).map(Kind::Tsallis).map_err(|error| error.to_string())
        }
        _ => Err("expected entropy, euclidean, tsallis, tsallis:Q or burg".to_owned()),
    }
}

impl DynamicsArgs {
    pub(super) fn run(&self, job: &mut Job) -> Result<(), Error> {
        self.check()?;
        let game = job.game.game.clone();
        let kinds = self.kinds(game.sets())?;
        let regularizers = kinds.iter().zip(game.sets()).map(|(kind, set)| kind.on(set.clone()));
        let regularizers: Vec<AnyRegularizer> = regularizers.collect::<Result<_, _>>()?;
        let steep = kinds.iter().filter(|kind| !matches!(kind, Kind::Euclidean)).count();
        let rates = self.rate.iter().copied();
        let schedules = rates
            .clone()
            .map(|initial| Rate::Power { initial, decay: self.rate_decay.unwrap_or(0.0) });
        let protocol = match self.dynamics {
            // The Hessian flow of a steep regulariser is its score flow, which is right at the boundary.
            Dynamics::Hessian if steep > 0 && steep < kinds.len() => {
                return Error::usage(
                    "the hessian dynamic needs regularisers that are all Euclidean, or all steep",
                );
            }
            Dynamics::Projection | Dynamics::Hessian
                if self.dynamics == Dynamics::Projection || steep == 0 =>
            {
                return follow(
                    job,
                    DirectFlow::projection(game)?.with_rates(rates)?,
                    Traits::default(),
                );
            }
            Dynamics::Replicator | Dynamics::Hessian
                if kinds.iter().all(|kind| matches!(kind, Kind::Entropy)) =>
            {
                let traits =
                    Traits { keeps_faces: true, log_profile: Some(ScoreFlow::log_profile) };
                return follow(job, ScoreFlow::replicator(game)?.with_rates(schedules)?, traits);
            }
            Dynamics::Replicator | Dynamics::Hessian | Dynamics::Projection => {
                let traits = Traits { keeps_faces: steep == kinds.len(), log_profile: None };
                return follow(
                    job,
                    ScoreFlow::new(game, regularizers)?.with_rates(schedules)?,
                    traits,
                );
            }
            Dynamics::Logit => {
                let rules = regularizers
                    .into_iter()
                    .map(|each| SmoothResponse::new(each, self.noise.unwrap_or(0.1)));
                return follow(
                    job,
                    DirectFlow::new(game, rules.collect::<Result<Vec<_>, _>>()?)?
                        .with_rates(rates)?,
                    Traits::default(),
                );
            }
            Dynamics::Generations if job.options.integrator.is_some() || self.rate != [1.0] => {
                return Error::usage("generations take a --step, but no --integrator or --rate");
            }
            Dynamics::Generations => {
                let logs = |flow: &Generations<_>, _, state: &[f64]| flow.log_profile(state);
                let traits = Traits { keeps_faces: true, log_profile: Some(logs) };
                return follow(
                    job,
                    Generations::new(game, job.options.step.unwrap_or(1.0))?,
                    traits,
                );
            }
            Dynamics::BestResponse => Protocol::BestResponse,
            Dynamics::Bnn => Protocol::BrownVonNeumannNash,
            Dynamics::Smith => Protocol::Smith,
            Dynamics::Mutation => Protocol::Mutation(self.mutation.unwrap_or(0.01)),
        };
        follow(job, DirectFlow::revision(game, protocol)?.with_rates(rates)?, Traits::default())
    }

    /// Refuses an option that the dynamic would ignore.
    fn check(&self) -> Result<(), Error> {
        use Dynamics::{Hessian, Logit, Mutation, Replicator};
        for (option, is_given, users) in [
            ("--regularizer", !self.regularizer.is_empty(), &[Replicator, Hessian, Logit][..]),
            ("--rate-decay", self.rate_decay.is_some(), &[Replicator]),
            ("--noise", self.noise.is_some(), &[Logit]),
            ("--mutation", self.mutation.is_some(), &[Mutation]),
        ] {
            if is_given && !users.contains(&self.dynamics) {
                let names = users
                    .iter()
                    .filter_map(|user| Some(user.to_possible_value()?.get_name().to_owned()));
                return Error::usage(format!(
                    "{option} only goes with --dynamics {}",
                    Vec::from_iter(names).join(" or ")
                ));
            }
        }
        Ok(())
    }

    fn kinds(&self, sets: &[Set]) -> Result<Vec<Kind>, Error> {
        let usual = |set: &Set| {
            if Entropy::new(set.clone()).is_ok() { Kind::Entropy } else { Kind::Euclidean }
        };
        match self.regularizer[..] {
            [] => Ok(sets.iter().map(usual).collect()),
            [kind] => Ok(vec![kind; sets.len()]),
            _ if self.regularizer.len() == sets.len() => Ok(self.regularizer.clone()),
            _ => Error::usage(format!(
                "give one --regularizer, or one for each of {} players",
                sets.len()
            )),
        }
    }
}

impl Kind {
    fn on(self, set: Set) -> Result<AnyRegularizer, Error> {
        Ok(match self {
            Self::Entropy => Arc::new(Entropy::new(set)?),
            Self::Euclidean => Arc::new(Euclidean(set)),
            Self::Tsallis(kernel) => Arc::new(Tsallis::with_kernel(set, kernel)?),
            Self::Burg => Arc::new(Burg::new(set)?),
        })
    }
}

fn follow<F: Flow + Clone + Sync>(job: &mut Job, flow: F, traits: Traits<F>) -> Result<(), Error> {
    match job.starts()? {
        Some(starts) => job.run_ensemble(&flow, &starts),
        None => job.run_single(flow, traits),
    }
}
