//! A whole server: its store, its rooms and its routes, put together.

mod workshop;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use tokio::net::TcpListener;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use self::workshop::AnalysisWorkshop;
use crate::net::{self, Front};
use crate::room::{self, House, Policy, Reception, Rooms, Timings};
use crate::store::{self, OpenError};

/// Together these keep a shutdown within five seconds.
const ROOMS_STOP_WITHIN: Duration = Duration::from_secs(2);
const SOCKETS_CLOSE_WITHIN: Duration = Duration::from_millis(1500);
const STORE_CLOSES_WITHIN: Duration = Duration::from_secs(1);

pub(crate) struct Config {
    pub database: String,
    pub public_url: Option<String>,
    pub timings: Timings,
    pub lists: bool,
    pub quick_match: bool,
    pub chat: bool,
    /// How long records are kept; for ever if `None`.
    pub retention: Option<Duration>,
}

pub(crate) struct Server {
    front: Arc<Front>,
    rooms: Rooms,
    router: Router,
}

impl Server {
    pub(crate) async fn start(config: Config) -> Result<Self, OpenError> {
        let Config { database, public_url, timings, lists, quick_match, chat, retention } = config;
        let store = store::open(&database).await?;
        let policy = Policy { timings, lists, quick_match, chat, ..Policy::new(store.identity()) };
        let rooms = Rooms::new(House::new(store, policy, AnalysisWorkshop::new()));
        let front = Arc::new(Front {
            reception: Reception::new(rooms.clone(), Arc::new(rooms.clone()), 0),
            public_url,
            listening: OnceLock::new(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        tokio::spawn(front.stopping.clone().run_until_cancelled_owned(room::sweep(rooms.clone(), retention)));
        Ok(Self { router: net::router(front.clone()), front, rooms })
    }

    /// Serves on `listener` until the server is shut down.
    pub(crate) fn serve(&self, listener: TcpListener) -> std::io::Result<()> {
        let address = listener.local_addr()?;
        self.front.listening.get_or_init(|| address);
        self.front.tasks.spawn(net::accept(listener, self.front.clone(), self.router.clone()));
        Ok(())
    }

    /// Finishes pending writes, tells every socket to resume, and lets go of the database.
    pub(crate) async fn shutdown(self) {
        self.front.stopping.cancel();
        self.front.tasks.close();
        if timeout(ROOMS_STOP_WITHIN, self.rooms.stop()).await.is_err() {
            tracing::warn!("some rooms were still waiting for the database");
        }
        // The store goes first, since that is what lets another server take the rooms.
        if timeout(STORE_CLOSES_WITHIN, self.rooms.house().store.close()).await.is_err() {
            tracing::warn!("the database did not close in time");
        }
        if timeout(SOCKETS_CLOSE_WITHIN, self.front.tasks.wait()).await.is_err() {
            tracing::debug!("some sockets did not close in time");
        }
    }
}
