//! HTTP and WebSocket. Each group of routes is given only what it uses; `server` puts them together.

mod accept;
mod addresses;
mod admin;
mod api;
pub(crate) mod boards_api;
mod connection;
mod csv;
#[cfg(test)]
mod echo;
mod health;
mod host_password;
mod http_error;
mod limits;
pub(crate) mod marks;
mod metrics;
mod middleware;
mod origins;
mod pages;
mod parse;
mod prefix;
mod previews;
mod public_address;
pub(crate) mod question_files;
pub(crate) mod records;
mod reports;
mod socket;
mod texts;
pub(crate) mod tls;
pub(crate) mod tournaments;
mod transport;
mod upgrade;
mod writer;

pub(crate) use self::accept::Acceptor;
pub use self::accept::listen;
#[cfg(feature = "cli")]
pub(crate) use self::addresses::lan_urls;
pub(crate) use self::admin::{Activity, AdminRoutes, AdminToken};
#[cfg(feature = "cli")]
pub(crate) use self::admin::{Sample, Status};
pub(crate) use self::api::ApiRoutes;
pub(crate) use self::connection::SocketRoute;
pub(crate) use self::health::HealthRoutes;
pub(crate) use self::host_password::HostPassword;
pub use self::limits::Limits;
pub(crate) use self::limits::{Limiter, Networks};
pub(crate) use self::metrics::{Metric, MetricsRoute};
pub(crate) use self::middleware::Middleware;
pub(crate) use self::origins::Origins;
pub(crate) use self::pages::Pages;
pub(crate) use self::prefix::{Prefix, parse_public_url};
pub(crate) use self::previews::Previews;
pub(crate) use self::public_address::PublicAddress;
pub(crate) use self::reports::ReportRoute;
