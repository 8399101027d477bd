use gamedyn_core::{Learner, PayoffError, RegretBound};
use serde::{Deserialize, Serialize};

use super::{
    BlumMansour, Exp3, FictitiousPlay, HartMasColell, MirrorDescent, PerturbedLeader,
    RegretMatching, StoltzLugosi,
};

macro_rules! any_learner {
    ($($kind:ident),*) => {
        /// A built-in learner of any kind, for a mixed line-up that can be saved.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum AnyLearner {$(
            #[doc = concat!("A [`", stringify!($kind), "`].")]
            $kind(Box<$kind>),
        )*}

        $(impl From<$kind> for AnyLearner {
            fn from(learner: $kind) -> Self {
                Self::$kind(Box::new(learner))
            }
        })*

        impl Learner for AnyLearner {
            #[inline]
            fn action(&self) -> &[f64] {
                match self { $(Self::$kind(learner) => learner.action(),)* }
            }

            fn observe(&mut self, payoffs: &[f64]) -> Result<(), PayoffError> {
                match self { $(Self::$kind(learner) => learner.observe(payoffs),)* }
            }

            #[inline]
            fn pure_action(&self) -> Option<usize> {
                match self { $(Self::$kind(learner) => learner.pure_action(),)* }
            }

            fn regret_bound(&self) -> Option<RegretBound> {
                match self { $(Self::$kind(learner) => learner.regret_bound(),)* }
            }
        }
    };
}

any_learner!(
    MirrorDescent,
    RegretMatching,
    FictitiousPlay,
    PerturbedLeader,
    Exp3,
    BlumMansour,
    StoltzLugosi,
    HartMasColell
);
