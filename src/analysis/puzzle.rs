//! Boards as puzzles have them.

use ladders_protocol::{Board, BoardError, Cell, Jump};
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// A board that can be solved, though perhaps not played: it may be huge or a single cell, and may
/// have a jump to its own cell or from the last. Get one from a [`Board`], or from
/// [`boardfile::read`](crate::boardfile::read).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle {
    cells: Cell,
    jumps: Vec<Jump>,
}

impl Puzzle {
    /// The most cells a puzzle can have.
    pub const MAX_CELLS: Cell = 50_000_000;

    /// `jumps` lie on the board, and leave distinct cells in rising order.
    pub(crate) fn new(cells: Cell, jumps: Vec<Jump>) -> Self {
        Self { cells, jumps }
    }

    /// The number of cells, which is also the last cell.
    pub fn cells(&self) -> Cell {
        self.cells
    }

    /// Every jump, ordered by the cell it leaves.
    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    /// The same as a board for play, if it is one.
    pub(crate) fn to_board(&self) -> Result<Board, BoardError> {
        let empty = Board::builder().cells(self.cells);
        let builder = self.pairs(false).fold(empty, |builder, (from, to)| builder.snake(from, to));
        self.pairs(true).fold(builder, |builder, (from, to)| builder.ladder(from, to)).build()
    }

    /// The ladders, or else the snakes. A jump to its own cell counts as a snake.
    pub(crate) fn pairs(&self, ladders: bool) -> impl Iterator<Item = (Cell, Cell)> + '_ {
        let pairs = self.jumps.iter().map(|jump| (jump.from, jump.to));
        pairs.filter(move |(from, to)| (to > from) == ladders)
    }
}

impl From<&Board> for Puzzle {
    fn from(board: &Board) -> Self {
        Self::new(board.cells(), board.jumps().to_vec())
    }
}

/// Written like a [`Board`].
impl Serialize for Puzzle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Puzzle", 3)?;
        fields.serialize_field("cells", &self.cells)?;
        fields.serialize_field("snakes", &self.pairs(false).collect::<Vec<_>>())?;
        fields.serialize_field("ladders", &self.pairs(true).collect::<Vec<_>>())?;
        fields.end()
    }
}
