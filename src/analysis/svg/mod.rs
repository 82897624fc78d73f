//! Pictures: a board to print, and plots of its analysis.

mod board;
mod jumps;
#[cfg(feature = "cli")]
mod plots;

pub(crate) use board::{RenderOptions, Words, board};
#[cfg(feature = "cli")]
pub(crate) use plots::plots;

use super::shapes::INK;

const FAINT_INK: &str = "#66717e";

/// An SVG document being written.
struct Canvas(String);

/// Adds formatted markup to a [`Canvas`].
macro_rules! draw {
    ($canvas:expr, $($markup:tt)*) => {
        $canvas.push(&format!($($markup)*))
    };
}
use draw;

impl Canvas {
    /// A white sheet that fits the width of A4 and US Letter paper.
    fn new(width: f64, height: f64, title: &str) -> Self {
        let mut canvas = Self(String::new());
        draw!(
            canvas,
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {height:.0}" width="190mm" height="{:.1}mm" role="img" font-family="Verdana,'DejaVu Sans',sans-serif" fill="{INK}">"#,
            190.0 * height / width
        );
        draw!(canvas, r##"<title>{}</title><rect width="100%" height="100%" fill="#fff"/>"##, escaped(title));
        canvas
    }

    fn push(&mut self, markup: &str) {
        self.0.push_str(markup);
        self.0.push('\n');
    }

    fn text(&mut self, (x, y): (f64, f64), size: f64, attributes: &str, text: &str) {
        draw!(
            self,
            r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" {attributes}>{}</text>"#,
            escaped(text)
        );
    }

    fn rectangle(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), fill: &str) {
        draw!(self, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#);
    }

    fn finish(self) -> String {
        self.0 + "</svg>\n"
    }
}

/// Text as XML allows it. Not even an entity can stand for a control character or U+FFFE.
fn escaped(text: &str) -> String {
    let allowed = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}");
    allowed.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// The value of a `points` attribute.
fn points(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect::<Vec<_>>().join(" ")
}

/// The largest font size, up to `size`, at which `text` fits `width`.
fn font_size_to_fit(text: &str, size: f64, width: f64) -> f64 {
    size.min(width / (0.72 * unicode_width::UnicodeWidthStr::width(text) as f64))
}
