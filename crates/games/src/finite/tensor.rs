use std::sync::{Arc, OnceLock};

use gamedyn_core::{Columns, ConvexGame, Game, Lanes, Layout, Profile, Shape, dot, vectorized};
use gamedyn_geometry::{Set, Simplex};

use super::expectation::expect;
use super::interactions::write_slopes;
use super::table::Table;
use crate::{GameError, Matrix, Outcomes, SymmetricGame};

/// Players who each mix over finitely many actions. Φ is each action's expected payoff.
///
/// An *outcome* is an action for each player. Outcomes are numbered with the first player's action
/// changing fastest, as in Gambit's files. Clones share their payoffs.
#[derive(Clone, Debug)]
pub struct FiniteGame {
    tables: Arc<[Table]>,
    /// Two players' tables again, each with a column for each of the other's actions.
    replies: Arc<OnceLock<[Columns; 2]>>,
    is_constant_sum: Arc<OnceLock<bool>>,
    layout: Layout,
    numbering: Outcomes,
    sets: Arc<[Set]>,
    scratch: [Vec<f64>; 3],
    lane_scratch: [Vec<Lanes>; 3],
}

impl FiniteGame {
    /// The most payoffs, of all players together.
    pub const MAX_PAYOFFS: usize = 500_000_000;

    /// The number of outcomes of players with these numbers of `actions`, if that is a game.
    pub fn count_outcomes(actions: &[usize]) -> Result<usize, GameError> {
        match actions.iter().try_fold(actions.len(), |product, &count| product.checked_mul(count)) {
            Some(0) => Err(GameError::Empty),
            Some(payoffs) if payoffs <= Self::MAX_PAYOFFS => Ok(payoffs / actions.len()),
            _ => Err(GameError::TooLarge(Self::MAX_PAYOFFS)),
        }
    }

    /// The game with these numbers of `actions`, and for each player the payoff of each outcome.
    pub fn from_tables(actions: &[usize], tables: Vec<Vec<f64>>) -> Result<Self, GameError> {
        let outcomes = Self::count_outcomes(actions)?;
        GameError::check_length("tables of payoffs", actions.len(), tables.len())?;
        tables
            .iter()
            .try_for_each(|table| GameError::check_length("payoffs", outcomes, table.len()))?;
        Ok(Self {
            tables: tables.into_iter().map(Table::new).collect::<Result<_, _>>()?,
            replies: Arc::default(),
            is_constant_sum: Arc::default(),
            numbering: Outcomes::new(actions),
            layout: Layout::new(actions.iter().copied()),
            sets: actions
                .iter()
                .map(|&count| Simplex::new(count, 1.0).map(Set::from))
                .collect::<Result<_, _>>()?,
            scratch: Default::default(),
            lane_scratch: Default::default(),
        })
    }

    /// The game in which `payoff(player, outcome)` is paid, where `outcome` lists everyone's action.
    pub fn from_fn(
        actions: &[usize],
        mut payoff: impl FnMut(usize, &[usize]) -> f64,
    ) -> Result<Self, GameError> {
        let outcomes = Self::count_outcomes(actions)?;
        let mut tables = vec![Vec::with_capacity(outcomes); actions.len()];
        let mut outcome = vec![0; actions.len()];
        for _ in 0..outcomes {
            tables
                .iter_mut()
                .enumerate()
                .for_each(|(player, table)| table.push(payoff(player, &outcome)));
            for (action, &count) in outcome.iter_mut().zip(actions) {
                *action = (*action + 1) % count;
                if *action > 0 {
                    break;
                }
            }
        }
        Self::from_tables(actions, tables)
    }

    /// Two players. The first picks a row and the second a column of both matrices.
    pub fn bimatrix(
        first: impl Into<Matrix>,
        second: impl Into<Matrix>,
    ) -> Result<Self, GameError> {
        let (first, second) = (first.into(), second.into());
        GameError::check_length("rows in the second matrix", first.shape()[0], second.shape()[0])?;
        GameError::check_length(
            "columns in the second matrix",
            first.shape()[1],
            second.shape()[1],
        )?;
        Self::from_tables(&first.shape(), vec![first.into_columns(), second.into_columns()])
    }

    /// Two players, of whom the second pays the first the entry of `matrix`.
    pub fn zero_sum(matrix: impl Into<Matrix>) -> Result<Self, GameError> {
        let matrix = matrix.into();
        let (shape, gains) = (matrix.shape(), matrix.into_columns());
        let losses = gains.iter().map(|gain| 0.0 - gain).collect();
        Self::from_tables(&shape, vec![gains, losses])
    }

    /// The game as one population, if it has two players and B = Aᵀ.
    pub fn one_population(&self) -> Result<SymmetricGame, GameError> {
        let is_not =
            GameError::IsNot("symmetric: that needs two players whose matrices are transposes");
        let [rows, columns] = self.actions()[..] else { return Err(is_not) };
        let matrix = |player| {
            Matrix::from_fn(rows, columns, |row, column| self.payoff(player, column * rows + row))
        };
        if matrix(0) == matrix(1).transpose() { SymmetricGame::new(matrix(0)) } else { Err(is_not) }
    }

    /// Whether there are several players, and their payoffs add up to the same at all outcomes, to within rounding.
    pub fn is_constant_sum(&self) -> bool {
        let sums = |outcome: usize| {
            let payoffs =
                self.tables.iter().map(|table| table.payoff(outcome) / self.tables.len() as f64);
            payoffs.fold((0.0, 0.0), |(sum, size), payoff| (sum + payoff, size + payoff.abs()))
        };
        *self.is_constant_sum.get_or_init(|| {
            let (first, first_size) = sums(0);
            let agrees =
                |(sum, size): (f64, f64)| (sum - first).abs() <= 5e-16 * size + 5e-16 * first_size;
            self.tables.len() > 1 && (0..self.outcome_count()).map(sums).all(agrees)
        })
    }

    /// Each player's number of actions.
    pub fn actions(&self) -> Vec<usize> {
        self.layout.ranges().map(|range| range.len()).collect()
    }

    /// The number of outcomes.
    pub fn outcome_count(&self) -> usize {
        self.tables[0].entries().len()
    }

    /// How the outcomes are numbered.
    #[inline]
    pub fn outcomes(&self) -> &Outcomes {
        &self.numbering
    }

    /// The payoffs of `player` at all outcomes, less an amount that they share.
    ///
    /// # Panics
    /// Like a slice, if there is no such player.
    #[inline]
    pub fn relative_payoffs(&self, player: usize) -> &[f64] {
        self.tables[player].entries()
    }

    /// What `player` gets at the outcome with this number.
    ///
    /// # Panics
    /// Like a slice, if there is no such player or outcome.
    #[inline]
    pub fn payoff(&self, player: usize, outcome: usize) -> f64 {
        self.tables[player].payoff(outcome)
    }

    /// Each player's expected payoff under `profile`.
    pub fn utilities(&mut self, profile: &Profile) -> Result<Vec<f64>, GameError> {
        GameError::check_length("probabilities", self.layout.dim(), profile.flat().len())?;
        let mut payoffs = vec![0.0; self.layout.dim()];
        self.incentives(0.0, profile.flat(), &mut payoffs);
        let players = self.tables.iter().zip(self.layout.ranges());
        Ok(players
            .map(|(table, range)| {
                table.offset + dot(&payoffs[range.clone()], &profile.flat()[range])
            })
            .collect())
    }
}

impl Game for FiniteGame {
    #[inline]
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn evaluate(&mut self, profile: &[f64], payoffs: &mut [f64]) {
        self.incentives(0.0, profile, payoffs);
        for (table, range) in self.tables.iter().zip(self.layout.ranges()) {
            payoffs[range].iter_mut().for_each(|payoff| *payoff += table.offset);
        }
    }

    fn incentives(&mut self, _time: f64, profile: &[f64], payoffs: &mut [f64]) {
        expect(&self.tables, &self.layout, &mut self.scratch, profile, payoffs);
    }

    fn incentives_in_round(
        &mut self,
        time: f64,
        profile: &[f64],
        pure: &[Option<usize>],
        payoffs: &mut [f64],
    ) {
        if let [first, second] = &*self.tables {
            let [rows, columns] = [0, 1].map(|player| self.layout.range(player).len());
            let replies = self.replies.get_or_init(|| {
                [
                    Columns::from_fn(rows, columns, |own, other| {
                        first.entries()[other * rows + own]
                    }),
                    Columns::from_fn(columns, rows, |own, other| {
                        second.entries()[own * rows + other]
                    }),
                ]
            });
            // The table that was read last is still in the cache, so it goes first in the next round.
            let first = time as usize % 2;
            for (player, other) in [(first, 1 - first), (1 - first, first)] {
                let own = &mut payoffs[self.layout.range(player)];
                match pure[other] {
                    Some(action) => own.copy_from_slice(replies[player].column(action)),
                    None => replies[player].multiply(&profile[self.layout.range(other)], own),
                }
            }
        } else if let Some(outcome) = self.numbering.of(pure) {
            let mut stride = 1;
            for ((table, range), action) in
                self.tables.iter().zip(self.layout.ranges()).zip(pure.iter().flatten())
            {
                let alternatives =
                    table.entries()[outcome - action * stride..].iter().step_by(stride);
                stride *= range.len();
                payoffs[range].iter_mut().zip(alternatives).for_each(|(to, from)| *to = *from);
            }
        } else {
            self.incentives(time, profile, payoffs);
        }
    }

    fn incentives_lanes(&mut self, _time: Lanes, profile: &[Lanes], payoffs: &mut [Lanes]) {
        vectorized(
            #[inline(always)]
            || expect(&self.tables, &self.layout, &mut self.lane_scratch, profile, payoffs),
        );
    }

    fn jacobian(&mut self, profile: &[f64], jacobian: &mut [f64]) {
        jacobian.fill(0.0);
        for (player, table) in self.tables.iter().enumerate() {
            write_slopes(table.entries(), &self.layout, player, profile, jacobian);
        }
    }

    fn shape(&self) -> Shape {
        let players = self.tables.len();
        Shape::default()
            .affine(players <= 2)
            .concave(true)
            .dissipative(players == 2 && self.is_constant_sum())
    }
}

impl ConvexGame for FiniteGame {
    type Set = Set;

    fn sets(&self) -> &[Set] {
        &self.sets
    }
}
