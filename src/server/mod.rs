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
use crate::cluster::{self, Cluster};
use crate::net::{self, Front};
use crate::room::{self, Directory, House, Policy, Reception, Rooms, Timings};
use crate::store::{self, OpenError};

/// Together these keep a shutdown within five seconds.
const ROOMS_STOP_WITHIN: Duration = Duration::from_secs(2);
const SOCKETS_CLOSE_WITHIN: Duration = Duration::from_millis(1500);
const STORE_CLOSES_WITHIN: Duration = Duration::from_secs(1);

pub(crate) struct Config {
    pub database: String,
    /// Makes this server a node of a cluster.
    pub nats: Option<String>,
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
    cluster: Option<Cluster>,
    router: Router,
}

impl Server {
    pub(crate) async fn start(config: Config) -> Result<Self, OpenError> {
        let Config { database, nats, public_url, timings, lists, quick_match, chat, retention } = config;
        let (store, joined) = match nats {
            Some(nats) => {
                cluster::join(&database, &nats).await.map(|joined| (joined.store(), Some(joined)))?
            }
            None => (store::open(&database).await?, None),
        };
        let policy = Policy { timings, lists, quick_match, chat, ..Policy::new(store.identity()) };
        let rooms = Rooms::new(House::new(store, policy, AnalysisWorkshop::new()));
        let cluster = match joined {
            Some(joined) => Some(joined.start(rooms.clone()).await?),
            None => None,
        };
        let directory: Arc<dyn Directory> = match &cluster {
            Some(cluster) => Arc::new(cluster.clone()),
            None => Arc::new(rooms.clone()),
        };
        let front = Arc::new(Front {
            reception: Reception::new(rooms.clone(), directory),
            public_url,
            listening: OnceLock::new(),
            stopping: CancellationToken::new(),
            tasks: TaskTracker::new(),
        });
        tokio::spawn(front.stopping.clone().run_until_cancelled_owned(room::sweep(rooms.clone(), retention)));
        Ok(Self { router: net::router(front.clone()), front, rooms, cluster })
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
        if let Some(cluster) = &self.cluster {
            cluster.leave().await;
        }
        if timeout(SOCKETS_CLOSE_WITHIN, self.front.tasks.wait()).await.is_err() {
            tracing::debug!("some sockets did not close in time");
        }
    }
}
