//! The HTTP routes for boards.
