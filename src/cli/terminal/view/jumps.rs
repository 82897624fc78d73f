//! Snakes and ladders, drawn with Braille dots.

use std::f64::consts::TAU;

use ladders_protocol::{Cell, Jump};
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use ratatui::symbols::Marker;
use ratatui::widgets::Widget as _;
use ratatui::widgets::canvas::{Canvas, Painter, Shape};

use super::grid::Grid;

/// Dots in a character, across and down. They are about as far apart either way.
const DOTS: (f64, f64) = (2.0, 4.0);

struct Figure<'a> {
    grid: &'a Grid,
    jump: Jump,
    colour: Color,
}

/// Draws `jumps` in order, so the last lies on top.
pub(super) fn draw(jumps: &[(Jump, Color)], grid: &Grid, buffer: &mut Buffer) {
    let canvas = Canvas::default().marker(Marker::Braille).paint(|context| {
        jumps.iter().for_each(|&(jump, colour)| context.draw(&Figure { grid, jump, colour }));
    });
    canvas.render(grid.area, buffer);
}

impl Figure<'_> {
    fn centre(&self, cell: Cell) -> (f64, f64) {
        let (column, row) = self.grid.place(cell);
        let x = (f64::from(column) + 0.6) * f64::from(self.grid.cell_width) * DOTS.0;
        (x, (f64::from(row) + 0.6) * f64::from(self.grid.cell_height) * DOTS.1)
    }
}

impl Shape for Figure<'_> {
    fn draw(&self, painter: &mut Painter<'_, '_>) {
        let (from, to) = (self.centre(self.jump.from), self.centre(self.jump.to));
        let length = (to.0 - from.0).hypot(to.1 - from.1);
        let heading = ((to.0 - from.0) / length, (to.1 - from.1) / length);
        let (width, height) =
            (f64::from(self.grid.area.width) * DOTS.0, f64::from(self.grid.area.height) * DOTS.1);
        let mut dot = |along: f64, aside: f64| {
            let x = from.0 + heading.0 * along - heading.1 * aside;
            let y = from.1 + heading.1 * along + heading.0 * aside;
            if (0.0..width).contains(&x) && (0.0..height).contains(&y) {
                painter.paint(x as usize, y as usize, self.colour);
            }
        };
        let girth = if self.grid.cell_height > 3 { 2.0 } else { 1.5 };
        let (waves, rungs) = ((length / (girth * 16.0)).round().max(1.0), (length / (girth * 3.5)).ceil());
        for along in (0..=(length * 2.0) as u32).map(|half| f64::from(half) / 2.0) {
            if self.jump.is_snake() {
                let sway = girth * 1.4 * (TAU * waves * along / length).sin();
                dot(along, sway);
                dot(along, sway + 1.0 - along / length);
            } else {
                dot(along, -girth);
                dot(along, girth);
            }
        }
        for rung in (0..rungs as u32).filter(|_| !self.jump.is_snake()) {
            let along = (f64::from(rung) + 0.5) * length / rungs;
            (0..=(girth * 2.0) as u32).for_each(|across| dot(along, f64::from(across) - girth));
        }
    }
}
