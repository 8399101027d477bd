//! The option that asks for a picture.

use std::path::PathBuf;

use clap::Args;
use gamedyn::plot::{Figure, Panel, PlotError};

use crate::error::Error;
use crate::report::Report;

#[derive(Args)]
pub struct Picture {
    /// Draw the result in this .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = name)]
    pub plot: Option<PathBuf>,
}

fn name(text: &str) -> Result<PathBuf, PlotError> {
    Figure::check_name(text.as_ref()).map(|()| text.into())
}

impl Picture {
    /// Saves the panels that `draw` gives, side by side, if a picture was asked for.
    pub fn save(
        &self,
        report: &mut Report,
        draw: impl FnOnce() -> Result<Vec<Panel>, Error>,
    ) -> Result<(), Error> {
        let Some(path) = &self.plot else { return Ok(()) };
        Figure::new(3, draw()?).save(path)?;
        report.row("picture", path.display());
        Ok(())
    }
}
