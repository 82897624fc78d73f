//! What can be computed about a board.
