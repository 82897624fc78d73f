//! Moves and endings in plain words.
