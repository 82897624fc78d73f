//! A board to print.

use ladders_protocol::{Cell, Course};

use super::{Canvas, FAINT_INK, draw, font_size_to_fit, jumps, points};
use crate::analysis::analyze::{AnalysisError, hits};
use crate::analysis::grid::Grid;
use crate::analysis::shapes::{CELL, LAST_CELL, PLAIN_CELLS};
use crate::analysis::solve::{Leg, shortest_route};

const ROUTE: &str = "#1445b8";
/// From never to most often. It darkens steadily, so it also reads in black and white.
const HEAT: [[f64; 3]; 4] =
    [[255.0, 253.0, 240.0], [254.0, 224.0, 139.0], [247.0, 148.0, 72.0], [205.0, 62.0, 48.0]];
const HALO: &str = r##"stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke""##;
/// A line takes the direction of its own script.
const OWN_DIRECTION: &str = r#"style="unicode-bidi:plaintext""#;

/// What to draw besides the board.
#[derive(Debug)]
pub(crate) struct RenderOptions<'a> {
    pub title: Option<&'a str>,
    pub heat: bool,
    /// The same board, under the rules whose quickest route is drawn.
    pub route: Option<&'a Course>,
    /// Chutes in place of snakes.
    pub chutes: bool,
    /// What the heat map may cost, as in an analysis.
    pub effort: u32,
    pub words: Words<'a>,
}

/// What a board without special cells says.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Words<'a> {
    pub start: &'a str,
    pub finish: &'a str,
    pub heat: &'a str,
    /// What goes before a route's throws, in place of an English sentence.
    pub route: Option<&'a str>,
}

impl Words<'_> {
    pub(crate) const ENGLISH: Self =
        Self { start: "START", finish: "FINISH", heat: "Arrivals of one token in a game", route: None };
}

struct BoardDrawing {
    canvas: Canvas,
    grid: Grid,
    /// The board's top left corner.
    origin: (f64, f64),
    /// Margins and captions grow with the board, since every sheet is printed at one width.
    scale: f64,
}

pub(crate) fn board(course: &Course, options: &RenderOptions) -> Result<String, AnalysisError> {
    let heat = options.heat.then(|| hits(course, options.effort)).transpose()?;
    let route = options.route.map(|course| shortest_route(course).unwrap_or_default());
    let (heat, route) = (heat.as_deref(), route.as_deref());
    let grid = Grid::of(course.board());
    let (width, height) = (f64::from(grid.columns) * CELL, f64::from(grid.rows) * CELL);
    let scale = width / 640.0;
    let margin = (28.0 * scale).max(if route.is_some() { 24.0 } else { 0.0 });
    let origin = (margin, margin + 40.0 * scale * f64::from(options.title.is_some()));
    let captions = f64::from(heat.is_some()) + f64::from(route.is_some());
    let name = options.title.unwrap_or("Snakes and Ladders");
    let canvas =
        Canvas::new(width + 2.0 * margin, origin.1 + height + margin + 26.0 * scale * captions, name);
    let mut drawing = BoardDrawing { canvas, grid, origin, scale };
    if let Some(title) = options.title {
        let (place, size) =
            ((margin + width / 2.0, origin.1 - 22.0 * scale), font_size_to_fit(title, 28.0 * scale, width));
        let look = format!(r#"text-anchor="middle" font-weight="bold" {OWN_DIRECTION}"#);
        drawing.canvas.text(place, size, &look, title);
    }
    let hottest = heat.map(|hits| hits[..hits.len() - 1].iter().copied().fold(f64::MIN_POSITIVE, f64::max));
    drawing.cells(|cell| match heat.zip(hottest) {
        Some((hits, hottest)) => heat_colour(hits[cell as usize] / hottest),
        None if cell == grid.cells => LAST_CELL.to_string(),
        None => PLAIN_CELLS[cell as usize % 2].to_string(),
    });
    drawing.jumps(course, captions > 0.0, options.chutes);
    if let Some(route) = route {
        drawing.route(route, course);
    }
    drawing.labels(course, heat, options.words);
    let mut baseline = origin.1 + height + 28.0 * scale;
    if let Some(hottest) = hottest {
        drawing.heat_legend(baseline, hottest, options.words.heat);
        baseline += 26.0 * scale;
    }
    if let Some((route, course)) = route.zip(options.route) {
        let caption = route_caption(route, course.rules().start, options.words);
        drawing.canvas.text(
            (margin, baseline),
            font_size_to_fit(&caption, 13.0 * scale, width * 1.2),
            OWN_DIRECTION,
            &caption,
        );
    }
    Ok(drawing.canvas.finish())
}

fn heat_colour(share: f64) -> String {
    let along = share.clamp(0.0, 1.0) * (HEAT.len() - 1) as f64;
    let stop = (along as usize).min(HEAT.len() - 2);
    let mix = |channel: usize| {
        HEAT[stop][channel] + (HEAT[stop + 1][channel] - HEAT[stop][channel]) * (along - stop as f64)
    };
    format!("#{:02x}{:02x}{:02x}", mix(0) as u8, mix(1) as u8, mix(2) as u8)
}

fn route_caption(route: &[Leg], start: Cell, words: Words) -> String {
    let from = if start == 0 { "From off the board".into() } else { format!("From cell {start}") };
    let throws: Vec<String> = route.iter().map(|leg| leg.throw.to_string()).collect();
    if let Some(label) = words.route {
        let shown = if throws.len() > 16 { [&throws[..16], &["…".into()]].concat() } else { throws };
        return format!("{label} {}", if shown.is_empty() { "–".into() } else { shown.join(", ") });
    }
    match route.len() {
        0 => format!("{from}, there is no way to the last cell."),
        1 => format!("{from}, the quickest way up takes 1 throw: {}", throws[0]),
        count @ ..=16 => format!("{from}, the quickest way up takes {count} throws: {}", throws.join(", ")),
        count => format!("{from}, the quickest way up takes {count} throws."),
    }
}

/// Short enough for the corner of a cell.
fn format_hits(hits: f64) -> String {
    match hits {
        ..10.0 => format!("{hits:.2}"),
        ..10_000.0 => format!("{hits:.0}"),
        _ => format!("{hits:.0e}"),
    }
}

impl BoardDrawing {
    fn centre(&self, cell: Cell) -> (f64, f64) {
        let centre = self.grid.centre(cell);
        (self.origin.0 + centre.x * CELL, self.origin.1 + centre.y * CELL)
    }

    /// Where things stand on a cell: a little below its number.
    fn anchor(&self, cell: Cell) -> (f64, f64) {
        let (x, y) = self.centre(cell);
        (x + 3.0, y + 4.0)
    }

    fn cells(&mut self, fill: impl Fn(Cell) -> String) {
        self.canvas.push(r##"<g stroke="#b9bfb6" stroke-width="1">"##);
        for cell in 1..=self.grid.cells {
            let (x, y) = self.centre(cell);
            self.canvas.rectangle((x - CELL / 2.0, y - CELL / 2.0), (CELL, CELL), &fill(cell));
        }
        self.canvas.push("</g>");
        // An arrow at the end of each row shows the way up.
        for cell in (self.grid.columns..self.grid.cells).step_by(self.grid.columns as usize) {
            let (x, y) = self.centre(cell);
            draw!(
                self.canvas,
                r##"<path d="M{:.0} {:.0}l6-8 6 8z" fill="#8b948a"/>"##,
                x + 10.0,
                y - CELL / 2.0 + 4.0
            );
        }
    }

    fn jumps(&mut self, course: &Course, faded: bool, chutes: bool) {
        self.canvas.push(if faded { r#"<g opacity=".6">"# } else { "<g>" });
        let (snakes, ladders): (Vec<_>, Vec<_>) =
            course.board().jumps().iter().copied().partition(|jump| jump.is_snake());
        for jump in ladders {
            let (foot, top) = (self.anchor(jump.from), self.anchor(jump.to));
            jumps::ladder(&mut self.canvas, foot, top);
        }
        for (index, jump) in snakes.into_iter().enumerate() {
            let (head, tail) = (self.anchor(jump.from), self.anchor(jump.to));
            let draw = if chutes { jumps::chute } else { jumps::snake };
            draw(&mut self.canvas, head, tail, index);
        }
        self.canvas.push("</g>");
    }

    fn route(&mut self, route: &[Leg], course: &Course) {
        let last = course.board().cells();
        draw!(
            self.canvas,
            r#"<g class="route" fill="none" stroke="{ROUTE}" stroke-linecap="round" stroke-linejoin="round">"#
        );
        for leg in route {
            let furthest = if leg.landing == leg.from { leg.from } else { (leg.from + leg.throw).min(last) };
            let walked = points((leg.from..=furthest).map(|cell| self.anchor(cell)));
            draw!(self.canvas, r#"<polyline points="{walked}" stroke-width="4.5"/>"#);
            for &(from, to) in &leg.jumps {
                let jumped = points([self.anchor(from), self.anchor(to)]);
                draw!(
                    self.canvas,
                    r#"<polyline points="{jumped}" stroke-width="4.5" stroke-dasharray="0.1 9"/>"#
                );
            }
        }
        self.canvas.push("</g>");
        for leg in route {
            let (x, y) = self.anchor(leg.landing);
            draw!(
                self.canvas,
                r##"<rect x="{:.0}" y="{:.0}" width="24" height="24" rx="6" fill="{ROUTE}" stroke="#fff" stroke-width="1.5"/>"##,
                x - 12.0,
                y - 12.0
            );
            let throw = leg.throw.to_string();
            let size = font_size_to_fit(&throw, 15.0, 22.0);
            self.canvas.text(
                (x, y + size * 0.36),
                size,
                r##"fill="#fff" text-anchor="middle" font-weight="bold""##,
                &throw,
            );
        }
    }

    fn labels(&mut self, course: &Course, heat: Option<&[f64]>, words: Words) {
        let rules = course.rules();
        draw!(self.canvas, r#"<g {HALO} font-weight="bold">"#);
        for cell in 1..=self.grid.cells {
            let (x, y) = self.centre(cell);
            self.canvas.text((x - CELL / 2.0 + 4.0, y - CELL / 2.0 + 15.0), 13.0, "", &cell.to_string());
            if let Some(hits) = heat {
                let corner = (x + CELL / 2.0 - 3.0, y + CELL / 2.0 - 4.0);
                self.canvas.text(
                    corner,
                    9.5,
                    r#"text-anchor="end" font-weight="normal""#,
                    &format_hits(hits[cell as usize]),
                );
            }
        }
        let ends = [(&[rules.start.max(1)][..], words.start), (&[self.grid.cells][..], words.finish)];
        let special = [
            (&rules.miss_cells[..], "miss turn"),
            (&rules.again_cells[..], "go again"),
            (&rules.safe_cells[..], "safe"),
        ];
        let mut lines_used = vec![u8::from(heat.is_some()); self.grid.cells as usize + 1];
        for (cells, label) in ends.into_iter().filter(|_| heat.is_none()).chain(special) {
            for &cell in cells {
                let ((x, y), used) = (self.centre(cell), &mut lines_used[cell as usize]);
                let place = (x, y + CELL / 2.0 - 5.0 - 11.0 * f64::from(*used));
                *used = used.saturating_add(1).min(3);
                self.canvas.text(place, 10.0, r#"text-anchor="middle""#, label);
            }
        }
        self.canvas.push("</g>");
    }

    fn heat_legend(&mut self, baseline: f64, hottest: f64, caption: &str) {
        const SWATCHES: u32 = 20;
        let (left, scale) = (self.origin.0, self.scale);
        self.canvas.text((left, baseline), 13.0 * scale, OWN_DIRECTION, caption);
        let start = left + 400.0 * scale;
        for swatch in 0..SWATCHES {
            let colour = heat_colour(f64::from(swatch) / f64::from(SWATCHES - 1));
            let corner = (start + 10.0 * scale * f64::from(swatch), baseline - 12.0 * scale);
            self.canvas.rectangle(corner, (10.5 * scale, 14.0 * scale), &colour);
        }
        let faint = format!(r#"fill="{FAINT_INK}""#);
        self.canvas.text((start - 14.0 * scale, baseline), 12.0 * scale, &faint, "0");
        self.canvas.text((start + 207.0 * scale, baseline), 12.0 * scale, &faint, &format_hits(hottest));
    }
}
