//! A client that takes part in the shuffle, resumes, and verifies each game.
