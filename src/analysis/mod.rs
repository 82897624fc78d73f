//! What can be computed about a board: the quickest way up, game lengths, odds, new boards, pictures.
//!
//! ```
//! use ladders::analysis::{Options, analyze};
//! use ladders::protocol::{Board, Course, Rules};
//!
//! let course = Course::new(Board::classic(), Rules::default())?;
//! let analysis = analyze(&course, &Options::default())?;
//! assert_eq!((analysis.min_throws, analysis.median), (Some(7), Some(32)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analyze;
mod answers;
mod assessment;
mod budget;
mod chain;
mod choices;
mod convolution;
mod edge_flow;
mod elimination;
mod extra_throws;
mod finish_times;
mod flow;
mod generate;
mod grid;
mod hands;
mod length;
mod odds;
mod placement;
#[cfg(feature = "previews")]
pub(crate) mod png;
mod pool;
mod puzzle;
mod race;
mod search;
mod series;
mod shapes;
mod simulation;
mod solve;
pub(crate) mod svg;
mod visits;

pub(crate) use analyze::SECONDS_PER_THROW;
pub use analyze::{Analysis, AnalysisError, Options, analyze};
#[cfg(feature = "cli")]
pub(crate) use analyze::{analyze_with_progress, dead_cells};
#[cfg(feature = "cli")]
pub(crate) use answers::{SECONDS_PER_QUESTION, USUAL_RIGHT_SHARE, random_answer};
pub use assessment::{Accuracy, Assessment};
pub use choices::Policy;
#[cfg(feature = "cli")]
pub(crate) use choices::{Review, ReviewedChoice, SeatReview};
pub use generate::{GenerateError, Generated, Recipe, fresh_board, generate};
pub(crate) use odds::odds_of_game;
pub use odds::{LiveOdds, Odds};
pub(crate) use pool::{Busy, Pool};
pub use puzzle::Puzzle;
pub use simulation::Simulation;
pub use solve::{Leg, SolveError, solve};
pub use visits::JumpHits;
