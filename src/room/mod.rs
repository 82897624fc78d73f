//! Rooms: a pure state machine (`table`), the task around it (`actor`), and the ways in and out.

mod actor;
mod audience;
mod codes;
mod delivery;
mod directory;
mod fanout;
mod forecasting;
mod house;
mod ledger;
mod mail;
mod names;
mod reception;
mod settings;
mod sweeper;
mod table;

pub(crate) use delivery::{Admission, Farewell, encode};
pub(crate) use directory::Rooms;
pub(crate) use fanout::{RESTARTING, Subscriber};
pub(crate) use house::{Forecast, Forecaster, House, Policy, Timings, Workshop};
pub(crate) use reception::{Reception, Visit};
pub(crate) use sweeper::sweep;
