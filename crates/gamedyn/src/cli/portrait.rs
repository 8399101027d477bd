//! `gamedyn portrait`.

use clap::Args;
use gamedyn::analysis::{rest_points, rest_points_under};
use gamedyn::dynamics::GeneralizedReplicator;
use gamedyn::formats::Loaded;
use gamedyn::games::NamedGame;
use gamedyn::plot::Portrait;
use gamedyn::{ConvexGame, Flow};

use crate::dynamics::{DynamicsArgs, Follower, Traits};
use crate::error::Error;
use crate::game::GameArgs;
use crate::picture::Picture;
use crate::report::Report;
use crate::{nonlinear, progress, roads};

#[derive(Args)]
#[command(mut_arg("plot", |plot| plot.default_value("portrait.svg")))]
pub struct Draw {
    #[command(flatten)]
    dynamics: DynamicsArgs,
    /// Tint the basins of attraction, in place of shading by speed
    #[arg(long)]
    basins: bool,
    /// The length of a generation [default: 1]
    #[arg(long)]
    step: Option<f64>,
    /// A title above the picture
    #[arg(long, default_value = "", hide_default_value = true)]
    title: String,
    #[command(flatten)]
    picture: Picture,
    #[command(flatten)]
    game: GameArgs,
}

struct Job<'a> {
    options: &'a Draw,
    game: &'a NamedGame,
    report: &'a mut Report,
}

impl Draw {
    pub fn run(&self, mut report: Report) -> Result<Report, Error> {
        let _spinner = progress::spinner().with_message("drawing");
        if self.step.is_some() && !self.dynamics.has_generations() {
            return Error::usage("a portrait takes --step only with --dynamics generations");
        }
        let game = match self.game.load(&mut report)? {
            Loaded::Game(game) => game,
            Loaded::Roads(network) => {
                roads::on_routes(&network.game, Default::default(), &mut report)?.0
            }
            Loaded::Nonlinear(file) => {
                let flow = GeneralizedReplicator::new(file.game.clone(), file.game.manifold())?;
                let portrait = self.draw(
                    nonlinear::frame(&file)?,
                    &mut flow.with_rates(self.dynamics.plain_rates()?.iter().copied())?,
                )?;
                self.picture.save(&mut report, || {
                    Ok(vec![nonlinear::mark_equilibria(portrait, &file.game)?.into()])
                })?;
                return Ok(report);
            }
        };
        self.dynamics.run(
            game.game.clone(),
            self.step,
            &mut Job { options: self, game: &game, report: &mut report },
        )?;
        Ok(report)
    }

    fn draw(
        &self,
        empty: Portrait,
        flow: &mut (impl Flow + Clone + Sync),
    ) -> Result<Portrait, Error> {
        Ok(if self.basins { empty.basins(flow)? } else { empty.speed(flow) }
            .title(&self.title)
            .orbits(flow))
    }
}

impl Follower for Job<'_> {
    fn follow<F: Flow + Clone + Sync>(
        &mut self,
        mut flow: F,
        traits: Traits<F>,
    ) -> Result<(), Error> {
        let NamedGame { game, names, .. } = self.game;
        let portrait = self.options.draw(Portrait::new(game.sets(), names)?, &mut flow)?;
        let portrait = match traits.keeps_faces && !self.options.dynamics.has_generations() {
            true => portrait.rest_points(
                &rest_points_under(game, &self.options.dynamics.regularizer.on(game.sets())?)?
                    .points,
            ),
            false => portrait.observed_rest_points(
                &mut flow,
                rest_points(game)?.points.into_iter().map(|point| point.profile),
            ),
        };
        self.options.picture.save(self.report, || Ok(vec![portrait.into()]))
    }
}
