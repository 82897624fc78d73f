//! Where each cell of a board lies on the screen.

use ladders_protocol::Cell;
use ratatui::layout::Rect;

/// Rows run back and forth from the bottom left. A board that is too tall shows some of them.
pub(super) struct Grid {
    /// The part of the screen that is used.
    pub(super) area: Rect,
    pub(super) cell_width: u16,
    pub(super) cell_height: u16,
    cells: Cell,
    columns: u32,
    rows: u32,
    /// The row at the bottom of `area`, from 0.
    lowest: u32,
}

impl Grid {
    /// Lays out `cells` in `space`. A tall board shows the row of `focus`, moved by `scroll`, which
    /// is cut back to what has an effect.
    pub(super) fn new(cells: Cell, space: Rect, focus: Cell, scroll: &mut i32) -> Self {
        let narrowest = (cells.ilog10() + 3).max(5);
        let square = (cells - 1).isqrt() + 1;
        let columns = square.min(u32::from(space.width) / narrowest).max(1);
        let rows = cells.div_ceil(columns);
        let cell_height = (space.height / rows as u16).clamp(2, 5);
        let cell_width = (space.width / columns as u16).min(cell_height * 3).max(narrowest as u16);
        let shown = rows.min((space.height / cell_height).into());
        let highest_lowest = (rows - shown) as i32;
        let centred = ((focus.clamp(1, cells) - 1) / columns).saturating_sub(shown / 2) as i32;
        let centred = centred.min(highest_lowest);
        let lowest = centred.saturating_add(*scroll).clamp(0, highest_lowest);
        *scroll = lowest - centred;
        let (width, height) = (cell_width * columns as u16, cell_height * shown as u16);
        let area = Rect::new(space.x, space.y, width, height).intersection(space);
        Self { area, cell_width, cell_height, cells, columns, rows, lowest: lowest as u32 }
    }

    fn shown_rows(&self) -> u32 {
        (self.area.height / self.cell_height).into()
    }

    /// Whether there are rows out of sight.
    pub(super) fn scrolls(&self) -> bool {
        self.shown_rows() < self.rows
    }

    /// The column and the row of a cell, counted from the top left of `area`; the row may be outside it.
    pub(super) fn place(&self, cell: Cell) -> (i32, i32) {
        let (row, along) = ((cell - 1) / self.columns, (cell - 1) % self.columns);
        let column = if row % 2 == 0 { along } else { self.columns - 1 - along };
        (column as i32, (self.lowest + self.shown_rows()) as i32 - 1 - row as i32)
    }

    /// The cells in sight.
    pub(super) fn squares(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let last = ((self.lowest + self.shown_rows()) * self.columns).min(self.cells);
        (self.lowest * self.columns + 1..=last).map(|cell| {
            let (column, row) = self.place(cell);
            let (x, y) = (column as u16 * self.cell_width, row as u16 * self.cell_height);
            let square = Rect::new(self.area.x + x, self.area.y + y, self.cell_width, self.cell_height);
            (cell, square.intersection(self.area))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_focus_is_in_sight_and_no_square_is_cut(
            cells in 2..=10_000_u32, focus in 1..=10_000_u32, width in 8..300_u16, height in 2..100_u16,
        ) {
            let (space, focus) = (Rect::new(3, 1, width, height), focus.min(cells));
            let grid = Grid::new(cells, space, focus, &mut 0);
            prop_assert!(grid.squares().any(|(cell, _)| cell == focus));
            for (_, square) in grid.squares() {
                prop_assert_eq!(square.intersection(space).as_size(), (grid.cell_width, grid.cell_height).into());
            }
        }
    }
}
