//! A board as a PNG, for a link that is pasted into a chat.

mod canvas;
mod digits;

use ladders_protocol::{Board, Cell};

use self::canvas::{Canvas, Placement};
use super::grid::Grid;
use super::shapes::{self, CELL, Colour, INK, LAST_CELL, Outline, PLAIN_CELLS, Shape, WHITE, Xy};

/// The size that chats show large.
pub(crate) const WIDTH: u32 = 1200;
pub(crate) const HEIGHT: u32 = 630;
/// The board is in the middle, since a small preview is cut to a square.
const MIDDLE: Xy = (WIDTH as f64 / 2.0, HEIGHT as f64 / 2.0);
const BOARD_SIDE: f64 = 570.0;

const TABLE: Colour = Colour(0x1d7a5f);
const SHADE: Colour = Colour(0x11523e);
/// In pixels.
const SMALLEST_NUMBERED_CELL: f64 = 28.0;
/// On a fine board, snakes and ladders stay large enough to be told apart.
const SMALLEST_JUMP_SCALE: f64 = 0.42;
/// More would hide the board and each other, and take longer to draw. Of more, an even sample is shown.
const MOST_JUMPS: usize = 80;

struct BoardDrawing {
    canvas: Canvas,
    grid: Grid,
    /// A cell's side, in pixels.
    side: f64,
}

pub(crate) fn board(board: &Board) -> Vec<u8> {
    let grid = Grid::new(board.cells());
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    canvas.rectangle((0.0, 0.0), (WIDTH.into(), HEIGHT.into()), TABLE);
    dice_and_tokens(&mut canvas);
    let mut drawing = BoardDrawing { canvas, grid, side: BOARD_SIDE / f64::from(grid.columns) };
    drawing.cells();
    drawing.jumps(board);
    if drawing.side >= SMALLEST_NUMBERED_CELL {
        drawing.numbers();
    }
    drawing.canvas.into_png()
}

/// A rectangle around the origin, with a margin of `radius` that rounds its corners.
fn rounded((x, y): Xy, radius: f64, colour: Colour) -> Shape {
    let corners = vec![(-x, -y), (x, -y), (x, y), (-x, y)];
    Shape { outline: Outline::Polygon(corners), fill: Some(colour), stroke: Some((colour, 2.0 * radius)) }
}

/// What lies on the table beside the board. It says nothing about the game.
fn dice_and_tokens(canvas: &mut Canvas) {
    let three = [(-1.0, 1.0), (0.0, 0.0), (1.0, -1.0)];
    let six = [(-1.0, -1.0), (-1.0, 0.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 0.0), (1.0, 1.0)];
    for (pips, (x, y), angle) in [(&six[..], (140.0, 225.0), -14.0), (&three, (172.0, 415.0), 19.0)] {
        let placement = Placement { at: (x, y), scale: 1.3, angle };
        canvas.draw(Placement { at: (x + 3.0, y + 9.0), ..placement }, &[rounded((30.0, 30.0), 20.0, SHADE)]);
        let mut die = vec![rounded((30.0, 30.0), 20.0, WHITE)];
        die.extend(pips.iter().map(|&(x, y)| Shape::dot((24.0 * x, 25.0 * y), 9.0, INK)));
        canvas.draw(placement, &die);
    }
    let tokens = [
        (0xdc3545, (1020.0, 150.0)),
        (0x2470e0, (1100.0, 262.0)),
        (0xf7b500, (1005.0, 372.0)),
        (0xa583dc, (1085.0, 490.0)),
    ];
    for (colour, at) in tokens {
        let ring = Shape { stroke: Some((WHITE, 4.0)), ..Shape::dot((0.0, 0.0), 20.0, Colour(colour)) };
        let token = [
            Shape::dot((2.0, 8.0), 46.0, SHADE),
            Shape::dot((0.0, 0.0), 46.0, WHITE),
            Shape::dot((0.0, 0.0), 39.0, Colour(colour)),
            ring,
        ];
        canvas.draw(Placement { at, scale: 1.0, angle: 0.0 }, &token);
    }
}

impl BoardDrawing {
    fn half_size(&self) -> Xy {
        (BOARD_SIDE / 2.0, self.side * f64::from(self.grid.rows) / 2.0)
    }

    /// The point that is `offset` cell widths to the right of a cell's centre, and as far below.
    fn point(&self, cell: Cell, offset: f64) -> Xy {
        let (centre, (across, down)) = (self.grid.centre(cell), self.half_size());
        (
            MIDDLE.0 - across + (centre.x + offset) * self.side,
            MIDDLE.1 - down + (centre.y + offset) * self.side,
        )
    }

    fn colour(&self, cell: Cell) -> Colour {
        if cell == self.grid.cells { LAST_CELL } else { PLAIN_CELLS[cell as usize % 2] }
    }

    fn cells(&mut self) {
        let frame = rounded(self.half_size(), 13.0, SHADE);
        self.canvas.draw(Placement { at: MIDDLE, scale: 1.0, angle: 0.0 }, &[frame]);
        for cell in 1..=self.grid.cells {
            self.canvas.rectangle(self.point(cell, -0.5), self.point(cell, 0.5), self.colour(cell));
        }
    }

    fn jumps(&mut self, board: &Board) {
        let scale = (1.15 * self.side / CELL).max(SMALLEST_JUMP_SCALE);
        let every = board.jumps().len().div_ceil(MOST_JUMPS).max(1);
        for snakes in [false, true] {
            let jumps = board.jumps().iter().filter(|jump| jump.is_snake() == snakes);
            for (index, jump) in jumps.step_by(every).enumerate() {
                let at = self.point(jump.from, 0.08);
                let (pixels, angle) = shapes::length_and_angle(at, self.point(jump.to, 0.08));
                let length = pixels / scale;
                let shapes = if snakes { shapes::snake(length, index) } else { shapes::ladder(length) };
                self.canvas.draw(Placement { at, scale, angle }, &shapes);
            }
        }
    }

    fn numbers(&mut self) {
        let scale = (self.side / 50.0).max(0.8);
        for cell in 1..=self.grid.cells {
            let lines = digits::number(cell);
            let halo = Shape::lines(lines.clone(), self.colour(cell), 4.0);
            let placement = Placement { at: self.point(cell, -0.41), scale, angle: 0.0 };
            self.canvas.draw(placement, &[halo, Shape::lines(lines, INK, 1.7)]);
        }
    }
}
