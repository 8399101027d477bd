//! From the options to a flow.

use clap::{Args, ValueEnum};
use gamedyn::dynamics::rules::{Protocol, SmoothResponse};
use gamedyn::dynamics::{DirectFlow, Generations, MatrixReplicator, Rate, ScoreFlow};
use gamedyn::games::AnyGame;
use gamedyn::geometry::AnyRegularizer;
use gamedyn::{ConvexGame, Flow, Profile, Regularizer};

use crate::error::Error;
use crate::regularizer::RegularizerArgs;

#[derive(Args)]
pub struct DynamicsArgs {
    /// The learning dynamic
    #[arg(long, value_enum, default_value_t)]
    dynamics: Dynamics,
    #[command(flatten)]
    pub regularizer: RegularizerArgs,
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
    /// The replicator, also on matrices. With a --regularizer or a --rate-decay it is exponential-learning
    #[default]
    #[value(aliases = ["matrix-replicator", "generalized-replicator"])]
    Replicator,
    /// Play the regulariser's choice for the payoffs so far; on a simplex with entropy, the replicator
    #[value(aliases = ["matrix-exponential-learning", "cumulative", "mirror"])]
    ExponentialLearning,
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

impl DynamicsArgs {
    /// Builds the flow in `game`, and hands it to the `job`. Generations last one `step`.
    pub fn run(
        &self,
        game: AnyGame,
        step: Option<f64>,
        job: &mut impl Follower,
    ) -> Result<(), Error> {
        self.check()?;
        let regularizers = self.regularizer.on(game.sets())?;
        let (players, steep) =
            (regularizers.len(), regularizers.iter().filter(|each| each.is_steep()).count());
        let rates = self.rate.iter().copied();
        let schedules = rates
            .clone()
            .map(|initial| Rate::Power { initial, decay: self.rate_decay.unwrap_or(0.0) });
        let protocol = match self.dynamics {
            Dynamics::Replicator
                if matches!(game, AnyGame::Mimo(_))
                    && self.regularizer.count() == 0
                    && self.rate_decay.is_none() =>
            {
                return job.follow(
                    MatrixReplicator::new(game)?.with_rates(rates)?,
                    Traits { keeps_faces: true, log_profile: None },
                );
            }
            // The Hessian flow of a steep regulariser is its score flow, which is right at the boundary.
            Dynamics::Hessian if steep > 0 && steep < players => {
                return Error::usage(
                    "the hessian dynamic needs regularisers that are all Euclidean, or all steep",
                );
            }
            Dynamics::Projection | Dynamics::Hessian
                if self.dynamics == Dynamics::Projection || steep == 0 =>
            {
                return job
                    .follow(DirectFlow::projection(game)?.with_rates(rates)?, Traits::default());
            }
            Dynamics::Replicator | Dynamics::ExponentialLearning | Dynamics::Hessian
                if regularizers.iter().all(|each| matches!(each, AnyRegularizer::Entropy(_))) =>
            {
                let traits =
                    Traits { keeps_faces: true, log_profile: Some(ScoreFlow::log_profile) };
                return job.follow(ScoreFlow::replicator(game)?.with_rates(schedules)?, traits);
            }
            Dynamics::Replicator
            | Dynamics::ExponentialLearning
            | Dynamics::Hessian
            | Dynamics::Projection => {
                let traits = Traits { keeps_faces: steep == players, log_profile: None };
                return job
                    .follow(ScoreFlow::new(game, regularizers)?.with_rates(schedules)?, traits);
            }
            Dynamics::Logit => {
                let rules = regularizers
                    .into_iter()
                    .map(|each| SmoothResponse::new(each, self.noise.unwrap_or(0.1)));
                return job.follow(
                    DirectFlow::new(game, rules.collect::<Result<Vec<_>, _>>()?)?
                        .with_rates(rates)?,
                    Traits::default(),
                );
            }
            Dynamics::Generations if self.rate != [1.0] => {
                return Error::usage("generations take a --step, but no --rate");
            }
            Dynamics::Generations => {
                let logs = |flow: &Generations<_>, _, state: &[f64]| flow.log_profile(state);
                let traits = Traits { keeps_faces: true, log_profile: Some(logs) };
                return job.follow(Generations::new(game, step.unwrap_or(1.0))?, traits);
            }
            Dynamics::BestResponse => Protocol::BestResponse,
            Dynamics::Bnn => Protocol::BrownVonNeumannNash,
            Dynamics::Smith => Protocol::Smith,
            Dynamics::Mutation => Protocol::Mutation(self.mutation.unwrap_or(0.01)),
        };
        job.follow(DirectFlow::revision(game, protocol)?.with_rates(rates)?, Traits::default())
    }

    /// The rates, if the options ask for nothing but the replicator.
    pub fn plain_rates(&self) -> Result<&[f64], Error> {
        self.check()?;
        match self.dynamics == Dynamics::Replicator
            && self.regularizer.count() == 0
            && self.rate_decay.is_none()
        {
            true => Ok(&self.rate),
            false => Error::usage(
                "a game on manifolds has one dynamic, the generalised replicator, with constant rates",
            ),
        }
    }

    pub fn has_generations(&self) -> bool {
        self.dynamics == Dynamics::Generations
    }

    /// Refuses an option that the dynamic would ignore.
    fn check(&self) -> Result<(), Error> {
        use Dynamics::{ExponentialLearning, Hessian, Logit, Mutation, Replicator};
        for (option, is_given, users) in [
            (
                "--regularizer",
                self.regularizer.count() > 0,
                &[Replicator, ExponentialLearning, Hessian, Logit][..],
            ),
            ("--rate-decay", self.rate_decay.is_some(), &[Replicator, ExponentialLearning]),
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
}

/// What is done with a flow, whose type only the options decide.
pub trait Follower {
    fn follow<F: Flow + Clone + Sync>(&mut self, flow: F, traits: Traits<F>) -> Result<(), Error>;
}

type LogProfile<F> = fn(&F, f64, &[f64]) -> Option<Profile>;

/// What the summary can say of a kind of flow.
pub struct Traits<F> {
    /// Whether a start on the boundary stays there.
    pub keeps_faces: bool,
    pub log_profile: Option<LogProfile<F>>,
}

impl<F> Default for Traits<F> {
    fn default() -> Self {
        Self { keeps_faces: false, log_profile: None }
    }
}
