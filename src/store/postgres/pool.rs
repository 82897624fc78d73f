//! Connections, and statements with a deadline.

use std::time::Duration;

use deadpool_postgres::{Hook, HookError, Manager, Object, PoolError};
use tokio::time::{Instant, timeout_at};
use tokio_postgres::Row;
use tokio_postgres::error::SqlState;
use tokio_postgres::types::ToSql;

use super::address::Address;
use crate::store::StoreError;

/// A database that takes longer counts as unavailable.
pub(super) const DEADLINE: Duration = Duration::from_secs(4);

/// The timeouts keep a frozen node's locks from blocking a takeover. Every statement here is a look-up by
/// index, and a plan made while the tables were still small must not say otherwise.
const SESSION: &str = "
    SET statement_timeout = '4s'; SET lock_timeout = '1s'; SET idle_in_transaction_session_timeout = '3s';
    SET default_transaction_isolation = 'read committed'; SET client_min_messages = warning;
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";

#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub(super) struct Fault {
    /// Set if the database itself refused the statement.
    pub code: Option<SqlState>,
    reason: String,
}

impl Fault {
    pub(super) fn new(reason: impl Into<String>) -> Self {
        Self { code: None, reason: reason.into() }
    }

    pub(super) fn late() -> Self {
        Self::new("it did not answer in time")
    }
}

impl From<tokio_postgres::Error> for Fault {
    fn from(error: tokio_postgres::Error) -> Self {
        Self { code: error.code().cloned(), reason: describe(&error) }
    }
}

impl From<Fault> for StoreError {
    fn from(fault: Fault) -> Self {
        Self::Unavailable(fault.reason)
    }
}

/// Leaves out the server's detail line, which can quote a row, and so a seed.
pub(super) fn describe(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), std::error::Error::source(error)) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(cause)) => format!("{error}: {cause}"),
        (None, None) => error.to_string(),
    }
}

#[derive(Clone)]
pub(super) struct Pool(deadpool_postgres::Pool);

impl Pool {
    pub(super) fn new(address: &Address, size: usize) -> Self {
        let set_up = Hook::async_fn(|client, _| {
            Box::pin(async move { client.batch_execute(SESSION).await.map_err(HookError::Backend) })
        });
        let manager = Manager::new(address.config.clone(), address.tls.clone());
        let pool = deadpool_postgres::Pool::builder(manager).max_size(size).post_create(set_up).build();
        Self(pool.expect("only a pool with timeouts of its own can fail to build"))
    }

    pub(super) async fn connection(&self, deadline: Instant) -> Result<Object, Fault> {
        timeout_at(deadline, self.0.get()).await.map_err(|_| Fault::late())?.map_err(|error| match error {
            PoolError::Backend(error) | PoolError::PostCreateHook(HookError::Backend(error)) => {
                Fault::new(describe(&error))
            }
            PoolError::Closed => Fault::new("it has been closed"),
            other => Fault::new(other.to_string()),
        })
    }

    pub(super) async fn query(&self, sql: &str, values: &[&(dyn ToSql + Sync)]) -> Result<Vec<Row>, Fault> {
        let deadline = Instant::now() + DEADLINE;
        let client = self.connection(deadline).await?;
        let query = async { client.query(&client.prepare_cached(sql).await?, values).await };
        let fault = match timeout_at(deadline, query).await {
            Ok(Ok(rows)) => return Ok(rows),
            Ok(Err(error)) => Fault::from(error),
            Err(_) => Fault::late(),
        };
        // Cut off, or left on a server that is no longer the primary. The idle connections are no better.
        if fault.code.as_ref().is_none_or(|code| *code == SqlState::READ_ONLY_SQL_TRANSACTION) {
            drop(Object::take(client));
            drop(self.0.retain(|_, _| false));
        }
        Err(fault)
    }

    /// Each statement is prepared again at its next use, for the tables as large as they are then.
    pub(super) fn forget_plans(&self) {
        self.0.manager().statement_caches.clear();
    }

    pub(super) fn close(&self) {
        self.0.close();
    }
}
