//! The options that choose each player's learner.

use clap::{Args, ValueEnum};
use gamedyn::dynamics::DynamicsError;
use gamedyn::dynamics::learners::{
    AnyLearner, BlumMansour, Exp3, FictitiousPlay, Foresight, HartMasColell, Matching,
    MirrorDescent, PerturbedLeader, RegretMatching, Schedule, StoltzLugosi, Update,
};
use gamedyn::geometry::{AnyRegularizer, Euclidean, Set};
use gamedyn::{Domain, Profile};

use crate::error::Error;
use crate::regularizer::{RegularizerArgs, for_each_player};

#[derive(Args)]
pub struct LineUp {
    /// One learner for everyone, or one for each player [default: exponential-weights]
    #[arg(long, value_enum, value_name = "NAME,...", value_delimiter = ',')]
    learner: Vec<Kind>,
    #[command(flatten)]
    regularizers: RegularizerArgs,
    /// The first rate, per unit of payoff: one, or one for each player [default: set by the payoffs seen]
    #[arg(long, value_name = "RATE,...", value_delimiter = ',')]
    rate: Vec<f64>,
    /// The rate after round k is --rate / k^DECAY [default: 0]
    #[arg(long, value_name = "DECAY", requires = "rate")]
    rate_decay: Option<f64>,
    /// Tune the rate to the number of rounds, in place of one that suits any
    #[arg(long, conflicts_with = "rate")]
    horizon: bool,
    /// The noise of smooth fictitious play, as a share of the spread of payoffs [default: 0.01]
    #[arg(long, conflicts_with_all = ["rate", "horizon"])]
    noise: Option<f64>,
    /// The first profile of learners with a regulariser [default: the centre]
    #[arg(long, value_name = "PROFILE", allow_hyphen_values = true)]
    pub start: Option<Profile>,
    /// The seed of all random draws
    #[arg(long, default_value_t)]
    pub seed: u64,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Kind {
    /// The choice for all payoffs so far, at the latest rate; any --regularizer
    #[default]
    #[value(aliases = ["hedge", "cumulative"])]
    ExponentialWeights,
    /// The same, with the last payoffs counted twice
    Optimistic,
    /// The same, where every other round only probes
    Extragradient,
    /// Lazy mirror descent: each round's payoffs keep their own rate
    DualAveraging,
    /// Greedy mirror descent: each step starts from the last action
    MirrorDescent,
    /// Mirror descent with the Euclidean regulariser
    GradientProjection,
    /// A logit reply to the average payoffs, with --noise
    SmoothFictitiousPlay,
    /// A best reply to the past
    FictitiousPlay,
    /// The same, with random noise
    #[value(alias = "follow-the-perturbed-leader")]
    PerturbedLeader,
    /// Probabilities in proportion to regrets
    RegretMatching,
    /// The same, where negative regrets are forgotten
    RegretMatchingPlus,
    /// The same, with the last regrets counted twice
    PredictiveRegretMatching,
    /// Sees only the payoff of its own action
    Exp3,
    /// No swap regret, from an adviser for each action
    BlumMansour,
    /// No internal regret, from an adviser on pairs of actions
    StoltzLugosi,
    /// Switches in proportion to internal regrets
    HartMasColell,
}

/// What a learner may need to know beforehand.
pub trait Setting {
    fn rounds(&mut self) -> Result<u64, Error>;

    /// The least and the greatest payoff that `player` can see.
    fn range(&mut self, player: usize) -> Result<[f64; 2], Error>;
}

impl LineUp {
    /// Whether the options tell two players apart.
    pub fn is_mixed(&self) -> bool {
        let starts = self.start.as_ref().map_or(0, |start| start.layout().players());
        self.learner.len().max(self.rate.len()).max(self.regularizers.count()).max(starts) > 1
    }

    /// The name of each player's learner.
    pub fn names(&self) -> String {
        let kinds = if self.learner.is_empty() { &[Kind::default()][..] } else { &self.learner };
        Vec::from_iter(kinds.iter().map(|&kind| name(kind))).join(", ")
    }

    /// A learner for each of the `sets`.
    pub fn learners(
        &self,
        sets: &[Set],
        start: Option<&Profile>,
        setting: &mut impl Setting,
    ) -> Result<Vec<AnyLearner>, Error> {
        let kinds = Vec::from_iter(
            for_each_player("--learner", &self.learner, sets.len())?
                .into_iter()
                .map(Option::unwrap_or_default),
        );
        self.check_use(&kinds)?;
        if start.is_some_and(|start| start.layout().players() != sets.len()) {
            return Error::usage(format!(
                "--start needs a strategy for each of {} players, with / between",
                sets.len()
            ));
        }
        let rates = for_each_player("--rate", &self.rate, sets.len())?;
        let players = kinds.into_iter().zip(self.regularizers.on(sets)?).zip(rates).enumerate();
        let learners = players.map(|(player, ((kind, regularizer), rate))| {
            let schedule = match rate {
                Some(initial) => Schedule::Power { initial, decay: self.rate_decay.unwrap_or(0.0) },
                None if self.horizon => Schedule::Horizon(setting.rounds()?),
                None if kind == Kind::SmoothFictitiousPlay => {
                    Schedule::Fictitious(self.noise.unwrap_or(0.01))
                }
                None => Schedule::Anytime,
            };
            if kind.has_regularizer() {
                let learner =
                    mirror_descent(kind, &sets[player], regularizer).with_schedule(schedule)?;
                return Ok(start
                    .into_iter()
                    .try_fold(learner, |learner, start| learner.start_at(&start[player]))?
                    .into());
            }
            if !sets[player].is_probabilities() {
                return Err(DynamicsError::NeedsProbabilities(sets[player].kind()).into());
            }
            let range = if kind == Kind::Exp3 { setting.range(player)? } else { [0.0; 2] };
            // The players' draws must not repeat each other's, nor those of sampled play.
            let seed = self.seed ^ ((player as u64 + 1) << 40);
            Ok(on_actions(kind, sets[player].dim(), schedule, range, seed)?)
        });
        learners.collect()
    }

    /// Refuses an option that no learner would read.
    fn check_use(&self, kinds: &[Kind]) -> Result<(), Error> {
        let has_rate = |kind: Kind| {
            kind.has_regularizer()
                || [Kind::PerturbedLeader, Kind::BlumMansour, Kind::StoltzLugosi].contains(&kind)
        };
        let is_free = |kind: Kind| kind.has_regularizer() && kind != Kind::GradientProjection;
        let any = |reads: fn(Kind) -> bool| kinds.iter().copied().any(reads);
        let unread = [
            ("--regularizer", self.regularizers.count() > 0 && !any(is_free)),
            ("--rate", !self.rate.is_empty() && !any(has_rate)),
            ("--horizon", self.horizon && !any(has_rate)),
            ("--noise", self.noise.is_some() && !kinds.contains(&Kind::SmoothFictitiousPlay)),
            ("--start", self.start.is_some() && !any(Kind::has_regularizer)),
        ];
        match unread.into_iter().find(|(_, is_unread)| *is_unread) {
            Some((option, ..)) => {
                Error::usage(format!("{option} does not apply to {}", self.names()))
            }
            None => Ok(()),
        }
    }
}

impl Kind {
    fn has_regularizer(self) -> bool {
        matches!(
            self,
            Self::ExponentialWeights
                | Self::Optimistic
                | Self::Extragradient
                | Self::DualAveraging
                | Self::MirrorDescent
                | Self::GradientProjection
                | Self::SmoothFictitiousPlay
        )
    }
}

fn name(kind: Kind) -> String {
    kind.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}

fn mirror_descent(kind: Kind, set: &Set, regularizer: AnyRegularizer) -> MirrorDescent {
    let learner = MirrorDescent::new(regularizer);
    match kind {
        Kind::Optimistic => learner.with_foresight(Foresight::Optimistic),
        Kind::Extragradient => learner.with_foresight(Foresight::Extragradient),
        Kind::DualAveraging => learner.with_update(Update::Lazy),
        Kind::MirrorDescent => learner.with_update(Update::Greedy),
        Kind::GradientProjection => {
            MirrorDescent::new(AnyRegularizer::Euclidean(Euclidean(set.clone())))
                .with_update(Update::Greedy)
        }
        _ => learner,
    }
}

fn on_actions(
    kind: Kind,
    actions: usize,
    schedule: Schedule,
    range: [f64; 2],
    seed: u64,
) -> Result<AnyLearner, DynamicsError> {
    let adviser = |count| MirrorDescent::exponential_weights(count)?.with_schedule(schedule);
    Ok(match kind {
        Kind::FictitiousPlay => FictitiousPlay::new(actions)?.into(),
        Kind::PerturbedLeader => {
            PerturbedLeader::new(actions, seed)?.with_schedule(schedule)?.into()
        }
        Kind::RegretMatchingPlus => RegretMatching::new(actions, Matching::Plus)?.into(),
        Kind::PredictiveRegretMatching => {
            RegretMatching::new(actions, Matching::Predictive)?.into()
        }
        Kind::Exp3 => Exp3::new(actions, range, seed)?.into(),
        Kind::BlumMansour => BlumMansour::new(actions, adviser)?.into(),
        Kind::StoltzLugosi => StoltzLugosi::new(actions, adviser)?.into(),
        Kind::HartMasColell => HartMasColell::new(actions, seed)?.into(),
        Kind::RegretMatching => RegretMatching::new(actions, Matching::Plain)?.into(),
        _ => adviser(actions)?.into(),
    })
}
