use std::io::{self, Write};
use std::path::Path;

use crate::PlotError;
use crate::canvas::{Canvas, FONT_SIZE, INK, WIDTH};

/// One drawn picture, and the numbers in it.
#[derive(Clone, Debug)]
pub struct Panel {
    pub(crate) canvas: Canvas,
    pub(crate) height: f64,
    pub(crate) title: String,
    pub(crate) series: Vec<(String, Vec<Vec<f64>>)>,
}

impl Panel {
    /// Its title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// Each series' name, with the numbers of each of its points.
    pub fn series(&self) -> impl Iterator<Item = (&str, &[Vec<f64>])> {
        self.series.iter().map(|(name, points)| (&name[..], &points[..]))
    }
}

/// Panels in a grid.
#[derive(Clone, Debug)]
pub struct Figure {
    columns: usize,
    panels: Vec<Panel>,
}

impl<P: Into<Panel>> From<P> for Figure {
    fn from(panel: P) -> Self {
        Self::new(1, [panel.into()])
    }
}

impl Figure {
    /// The `panels`, row by row, in this many `columns`.
    pub fn new(columns: usize, panels: impl IntoIterator<Item = Panel>) -> Self {
        let panels = Vec::from_iter(panels);
        Self { columns: columns.min(panels.len()).max(1), panels }
    }

    /// The panels.
    pub fn panels(&self) -> &[Panel] {
        &self.panels
    }

    /// The figure as the text of an SVG file.
    pub fn svg(&self) -> String {
        let (mut canvas, mut top) = (Canvas::default(), 0.0);
        for row in self.panels.chunks(self.columns) {
            let margin = WIDTH * (self.columns - row.len()) as f64 / 2.0;
            for (column, panel) in row.iter().enumerate() {
                let place =
                    format!(r#"transform="translate({} {top})""#, margin + WIDTH * column as f64);
                canvas.group(&place, |canvas| canvas.0 += &panel.canvas.0);
            }
            top += row.iter().map(|panel| panel.height).fold(0.0, f64::max);
        }
        let (width, height) = (WIDTH * self.columns as f64, top.max(1.0).ceil());
        let frame = format!(r#"width="{width}" height="{height}""#);
        let style = format!(
            r#"font-family="DejaVu Sans, Verdana, sans-serif" font-size="{FONT_SIZE}" fill="{INK}" stroke-linejoin="round""#
        );
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {frame} viewBox="0 0 {width} {height}" {style}><rect {frame} fill="white"/>{}</svg>"#,
            canvas.0
        )
    }

    /// The figure as the bytes of a PNG file, at about 300 dots an inch.
    #[cfg(feature = "png")]
    pub fn png(&self) -> io::Result<Vec<u8>> {
        use resvg::{tiny_skia, usvg};
        const ZOOM: f32 = 3.0;
        let mut options = usvg::Options::default();
        for font in [dejavu::sans::regular(), dejavu::sans::bold()] {
            options
                .fontdb_mut()
                .load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
        }
        let tree = usvg::Tree::from_str(&self.svg(), &options).map_err(io::Error::other)?;
        let [width, height] =
            [tree.size().width(), tree.size().height()].map(|length| (ZOOM * length) as u32);
        let mut pixels = tiny_skia::Pixmap::new(width, height)
            .ok_or_else(|| io::Error::other("the picture is too large"))?;
        resvg::render(&tree, tiny_skia::Transform::from_scale(ZOOM, ZOOM), &mut pixels.as_mut());
        pixels.encode_png().map_err(io::Error::other)
    }

    /// Checks that `path` names a format that can be saved.
    pub fn check_name(path: &Path) -> Result<(), PlotError> {
        let is_known =
            has_ending(path, "svg") || (cfg!(feature = "png") && has_ending(path, "png"));
        if is_known { Ok(()) } else { Err(PlotError::Ending(path.to_owned())) }
    }

    /// Writes an SVG or a PNG file, by the ending of `path`. An older file stays until the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), PlotError> {
        let path = path.as_ref();
        Self::check_name(path)?;
        let write = || {
            let bytes = match has_ending(path, "png") {
                #[cfg(feature = "png")]
                true => self.png()?,
                _ => self.svg().into_bytes(),
            };
            let folder = path.parent().unwrap_or(path);
            std::fs::create_dir_all(folder)?;
            let mut draft = tempfile::Builder::new()
                .make_in(folder, |draft| std::fs::File::create_new(draft))?;
            draft.write_all(&bytes)?;
            draft.persist(path)?;
            io::Result::Ok(())
        };
        write().map_err(|error| PlotError::Write(path.to_owned(), error))
    }
}

fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(ending))
}
