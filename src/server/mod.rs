//! A whole server, to run by itself or inside another axum application.
//!
//! It needs a tokio runtime, and installs no signal handler and no log subscriber.
//!
//! ```no_run
//! use std::net::SocketAddr;
//!
//! use ladders::server::Server;
//!
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! let ladders = Server::builder("ladders.db").start().await?;
//! let app = axum::Router::new().nest("/games/ladders/", ladders.router());
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:3000").await?;
//! axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>()).await?;
//! ladders.shutdown().await;
//! # Ok(())
//! # }
//! ```

#[cfg(feature = "acme")]
mod acme;
mod backups;
mod builder;
mod certificates;
mod hosted;
mod notices;
mod workers;

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use futures::future::OptionFuture;
use ladders_protocol::Secret;
use ladders_protocol::wire::{Feature, Refusal, ServerInfo, SettingsChange};
use tokio::net::TcpListener;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

#[cfg(feature = "acme")]
pub(crate) use self::acme::AcmeSettings;
use self::backups::Backups;
pub use self::builder::Builder;
pub(crate) use self::builder::Config;
pub use self::hosted::HostedRoom;
use self::notices::{Recipient, Webhook};
use self::workers::WorkerPools;
#[cfg(feature = "cli")]
pub(crate) use self::{backups::BackupSettings, certificates::CertificateSource, notices::WebhookSettings};
use crate::analysis::Pool;
#[cfg(feature = "cluster")]
use crate::cluster::{self, Cluster};
use crate::moderation::{self, WordList};
use crate::net::{
    self, Acceptor, Activity, AdminRoutes, AdminToken, ApiRoutes, HealthRoutes, HostPassword, Limiter,
    Metric, MetricsRoute, Middleware, Networks, Origins, Pages, Prefix, Previews, PublicAddress, ReportRoute,
    SocketRoute,
};
pub use crate::net::{Limits, listen};
pub use crate::room::GameResult;
use crate::room::{self, Directory, LocalRooms, RoomConfig, RoomRouter};
use crate::store::{self, OpenError, Store};

#[cfg(not(feature = "cluster"))]
type Cluster = std::convert::Infallible;

/// Together these keep a shutdown within five seconds.
const ROOMS_STOP_WITHIN: Duration = Duration::from_millis(1500);
const SOCKETS_CLOSE_WITHIN: Duration = Duration::from_millis(1500);
const ALL_ENDS_WITHIN: Duration = Duration::from_millis(4900);

/// Why a server could not start: a setting that is wrong, or a database that cannot be opened.
/// It holds no password.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct StartError(String);

impl From<OpenError> for StartError {
    fn from(error: OpenError) -> Self {
        Self(error.to_string())
    }
}

/// A running server. Every clone is a handle to the same one, which runs until it is
/// [shut down](Self::shutdown).
#[derive(Clone)]
pub struct Server {
    acceptor: Acceptor,
    metrics: Router,
    prefix: Prefix,
    /// Where invites learn the scheme and the address, if they may show them.
    listening: Option<Arc<OnceLock<(&'static str, SocketAddr)>>>,
    rooms: LocalRooms,
    router: Arc<RoomRouter>,
    store: Arc<dyn Store>,
    #[cfg(feature = "cluster")]
    cluster: Option<Cluster>,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").finish_non_exhaustive()
    }
}

impl Server {
    /// Prepares a server that keeps its games in `database`: a SQLite file, `:memory:` or a
    /// `postgres://` URL.
    pub fn builder(database: impl Into<String>) -> Builder {
        Builder::new(database.into())
    }

    /// Every setting is checked before the database is touched.
    pub(crate) async fn start(mut config: Config) -> Result<Self, StartError> {
        let public_url =
            config.public_url.as_deref().map(net::parse_public_url).transpose().map_err(StartError)?;
        let path = config.path_prefix.as_deref().or(public_url.as_ref().map(url::Url::path));
        let prefix = Prefix::parse(path.unwrap_or_default()).map_err(StartError)?;
        let origins = Origins::parse(&config.allow_origins, public_url.as_ref()).map_err(StartError)?;
        let admin_token =
            config.admin_token.as_deref().map(AdminToken::new).transpose().map_err(StartError)?;
        let host_password =
            config.host_password.as_deref().map(HostPassword::new).transpose().map_err(StartError)?;
        // A quick match makes a room too.
        config.quick_match &= host_password.is_none();
        let word_list = config.word_list.as_deref().map(WordList::read).transpose().map_err(StartError)?;
        let exempt = Networks::parse("exempt_addresses", &config.exempt_addresses).map_err(StartError)?;
        let proxies = Networks::parse("trusted_proxies", &config.trusted_proxies).map_err(StartError)?;
        let exempt = config.rate_limits.then_some(exempt);
        let limiter = Limiter::new(config.limits.clone(), exempt, proxies).map_err(StartError)?;
        let certificates = config.tls.take().map(|source| source.open()).transpose().map_err(StartError)?;
        let backups = config.backups.as_ref().map(|settings| Backups::new(&config.database, settings));
        let backups = backups.transpose().map_err(StartError)?;
        let mut recipients: Vec<Box<dyn Recipient>> = Vec::new();
        if let Some(settings) = &config.webhook {
            recipients.push(Box::new(Webhook::new(settings).map_err(StartError)?));
        }
        recipients.extend(config.on_game_finished.take().map(|callback| Box::new(callback) as _));

        let (store, rooms, cluster) = open(&config, &recipients).await?;
        let directory: Arc<dyn Directory> = match &cluster {
            #[cfg(feature = "cluster")]
            Some(cluster) => Arc::new(cluster.clone()),
            _ => Arc::new(rooms.clone()),
        };
        let stopping = CancellationToken::new();
        tokio::spawn(
            stopping.clone().run_until_cancelled_owned(room::sweep(rooms.clone(), config.retention)),
        );
        let backups = OptionFuture::from(backups.map(|backups| backups.start(&stopping))).await;
        let mut optional: Vec<Metric> = backups.iter().flat_map(backups::metrics).collect();
        optional.extend(notices::start(recipients, &store, &rooms, &stopping));
        let tls = certificates.map(|certificates| {
            tokio::spawn(stopping.clone().run_until_cancelled_owned(certificates.renewal));
            optional.extend(certificates.metric);
            certificates.acceptor
        });
        tokio::spawn(stopping.clone().run_until_cancelled_owned(moderation::delete_expired(store.clone())));
        let activity = Activity::new(limiter.clone(), rooms.clone());
        if admin_token.is_some() {
            tokio::spawn(stopping.clone().run_until_cancelled_owned(activity.clone().keep_sampling()));
        }
        let (router, tasks) =
            (Arc::new(RoomRouter::new(rooms.clone(), directory.clone())), TaskTracker::new());
        let mut info = ServerInfo::new(env!("CARGO_PKG_VERSION"), rooms.config().key.public_key());
        (info.lists, info.quick_match, info.chat) = (config.lists, config.quick_match, config.chat);
        info.features.insert(Feature::Choice);
        info.features.insert(Feature::Questions);
        info.features.insert(Feature::Tournament);
        info.host_password = host_password.is_some();
        info.reports = admin_token.is_some();
        info.public_url = public_url.clone().map(String::from);
        let (analyses, downloads, listening) = (Pool::new(), Pool::for_rooms(), Arc::default());
        let metrics =
            MetricsRoute { limiter: limiter.clone(), rooms: rooms.clone(), optional: optional.into() }
                .router();
        let sockets = SocketRoute {
            rooms: router.clone(),
            parsing: Pool::for_rooms(),
            host_password,
            stopping: stopping.clone(),
            tasks: tasks.clone(),
        };
        let health = HealthRoutes {
            directory: directory.clone(),
            store: store.clone().into(),
            stopping: stopping.clone(),
        };
        let reports = ReportRoute {
            enabled: info.reports,
            rooms: router.clone(),
            store: store.clone(),
            records: analyses.clone(),
        };
        let word_list = Arc::new(word_list.unwrap_or_default());
        let previews = Previews::new(router.clone(), store.clone(), word_list.clone(), downloads.clone());
        let pages = Pages {
            previews: previews.clone(),
            limiter: limiter.clone(),
            address: PublicAddress { url: public_url, prefix: prefix.clone(), tls: tls.is_some() },
            frame_ancestors: origins.frame_ancestors(),
        };
        let api = ApiRoutes {
            info,
            listening: Arc::clone(&listening),
            rooms: router.clone(),
            store: store.clone(),
            qr_codes: downloads.clone(),
            word_list,
        };
        let admin = AdminRoutes {
            token: admin_token,
            rooms: router.clone(),
            directory,
            store: store.clone(),
            database: config.database.clone(),
            cluster: cluster.is_some(),
            backups,
            activity,
            whole_database: Default::default(),
        };
        if let Err(error) = admin.delete_leftover_downloads() {
            tracing::warn!(%error, "an unfinished backup beside the database could not be deleted");
        }
        let routes = (sockets.router().merge(health.router()).merge(api.router()))
            .merge(admin.router(metrics.clone()))
            .merge(reports.router())
            .merge(net::question_files::router())
            .merge(previews.router())
            .merge(net::boards_api::router(analyses.clone()))
            .merge(net::tournaments::router(router.clone(), downloads.clone()))
            .merge(net::marks::router(router.clone(), store.clone(), downloads.clone()))
            .merge(net::records::router(store.clone(), analyses, downloads))
            .merge(pages.router());
        let routes = Middleware { origins, limiter: limiter.clone() }.wrap(routes);
        Ok(Self {
            acceptor: Acceptor { router: routes, tls, limiter, stopping, tasks },
            metrics,
            listening: config.lan_addresses.then_some(listening),
            rooms,
            router,
            store,
            #[cfg(feature = "cluster")]
            cluster,
            prefix,
        })
    }

    /// The page, the WebSocket and the HTTP API, to nest or merge into an application.
    ///
    /// Serve it with `ConnectInfo<SocketAddr>`, or no limit by address applies. TLS, and the limits on
    /// HTTP connections and headers, are the application's.
    pub fn router(&self) -> Router {
        self.acceptor.router.clone()
    }

    /// Serves on `listener` in the background, until the server is shut down. See [`listen`].
    pub fn serve(&self, listener: TcpListener) -> std::io::Result<()> {
        let scheme = if self.acceptor.tls.is_some() { "https" } else { "http" };
        if let Some(listening) = &self.listening {
            // The first listener is the one that invites show.
            _ = listening.set((scheme, listener.local_addr()?));
        }
        Acceptor { router: self.prefix.mount(self.router()), ..self.acceptor.clone() }.spawn(listener);
        Ok(())
    }

    /// Serves `/metrics` on `listener` in the background, in plain HTTP and to anyone.
    pub fn serve_metrics(&self, listener: TcpListener) {
        self.serve_plain(listener, self.metrics.clone());
    }

    /// Serves other routes without TLS, under the server's limits on connections.
    pub(crate) fn serve_plain(&self, listener: TcpListener, router: Router) {
        Acceptor { router, tls: None, ..self.acceptor.clone() }.spawn(listener);
    }

    /// Makes a room, whose host is the caller and has no seat. No limit applies.
    pub async fn create_room(&self, settings: SettingsChange) -> Result<HostedRoom, Refusal> {
        HostedRoom::create(self.router.clone(), self.acceptor.stopping.clone(), settings).await
    }

    /// Comes back to a room as its host, as after a restart, with its [`code`](HostedRoom::code) and
    /// [`token`](HostedRoom::token).
    pub async fn resume_room(&self, code: &str, token: Secret) -> Result<HostedRoom, Refusal> {
        HostedRoom::resume(self.router.clone(), self.acceptor.stopping.clone(), code, token).await
    }

    /// Finishes pending writes, tells every socket to resume, and lets go of the database. It takes
    /// five seconds at most.
    pub async fn shutdown(self) {
        let began = Instant::now();
        self.acceptor.stopping.cancel();
        self.acceptor.tasks.close();
        if timeout(ROOMS_STOP_WITHIN, self.rooms.stop()).await.is_err() {
            tracing::warn!("some rooms were still waiting for the database");
        }
        // The store goes first, since that is what lets another server take the rooms.
        if timeout(store::CLOSES_WITHIN, self.store.close()).await.is_err() {
            tracing::warn!("the database did not close in time");
        }
        #[cfg(feature = "cluster")]
        if let Some(cluster) = &self.cluster {
            cluster.leave();
        }
        let left = ALL_ENDS_WITHIN.saturating_sub(began.elapsed());
        if timeout(SOCKETS_CLOSE_WITHIN.min(left), self.acceptor.tasks.wait()).await.is_err() {
            tracing::debug!("some sockets did not close in time");
        }
    }
}

async fn open(
    config: &Config,
    recipients: &[Box<dyn Recipient>],
) -> Result<(Arc<dyn Store>, LocalRooms, Option<Cluster>), StartError> {
    let Config { timings, lists, quick_match, chat, .. } = *config;
    let new_rooms = |store: &Arc<dyn Store>| {
        let notice_recipients = recipients.iter().map(|recipient| recipient.name()).collect();
        let config = RoomConfig {
            timings,
            lists,
            quick_match,
            chat,
            notice_recipients,
            ..RoomConfig::new(store.identity())
        };
        LocalRooms::new(store.clone(), config.into(), WorkerPools::new())
    };
    match &config.nats {
        None if config.nats_creds.is_some() => {
            Err(StartError("nats_creds needs nats, the server's URL".into()))
        }
        None => {
            let store = store::open(&config.database).await?;
            Ok((store.clone(), new_rooms(&store), None))
        }
        #[cfg(feature = "cluster")]
        Some(nats) => {
            let connected = cluster::join(&config.database, nats, config.nats_creds.as_deref()).await?;
            let (store, rooms) = (connected.store(), new_rooms(&connected.store()));
            Ok((store, rooms.clone(), Some(connected.start(rooms).await?)))
        }
        #[cfg(not(feature = "cluster"))]
        Some(_) => Err(StartError("NATS needs the cluster feature, which this build lacks".into())),
    }
}
