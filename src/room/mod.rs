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
mod remote;
mod settings;
#[cfg(test)]
mod simulation;
mod sweeper;
mod table;

pub(crate) use delivery::{Admission, Delivery, Farewell, VisitId, Visitor, encode};
pub(crate) use directory::{Directory, Rooms};
pub(crate) use fanout::{Fanout, RESTARTING, Subscriber};
pub(crate) use house::{Forecast, Forecaster, House, Policy, Timings, Workshop, unavailable};
pub(crate) use mail::{Arrival, Door, Mail, Reply};
pub(crate) use reception::{Reception, Visit, room_not_found, store_failed};
pub(crate) use remote::{Errand, Heading, Publisher, Receipt, Relayed};
pub(crate) use sweeper::sweep;
