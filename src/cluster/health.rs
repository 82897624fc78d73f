//! Whether this node can reach NATS, and whether it can still be sure of its rooms.

use std::sync::Arc;
use std::time::Duration;

use async_nats::SubscribeError;
use bytes::Bytes;
use futures::StreamExt as _;
use tokio::time::{Instant, sleep, timeout};

use super::Node;
use crate::room::Mail;
use crate::store::Store as _;

const CHECK_EVERY: Duration = Duration::from_millis(500);
const ECHO_WITHIN: Duration = Duration::from_millis(1500);
/// Less than a lease has left just before it is renewed.
const LONGEST_SAFE_GAP: Duration = Duration::from_secs(3);

/// Subscribes, and gives the task that sends this node a message and waits for it. An open
/// connection proves nothing: the link may be swallowing everything.
pub(super) async fn watch_bus(node: Arc<Node>) -> Result<impl Future<Output = ()>, SubscribeError> {
    let mut echoes = node.bus.client.subscribe(node.bus.echo()).await?;
    Ok(async move {
        let bus = &node.bus;
        for round in 0_u64.. {
            let call = Bytes::from(round.to_string());
            let echo = async {
                bus.client.publish(bus.echo(), call.clone()).await.ok()?;
                while echoes.next().await?.payload != call {}
                Some(())
            };
            let connected = timeout(ECHO_WITHIN, echo).await == Ok(Some(()));
            match (bus.connected.send_replace(connected), connected) {
                (true, false) => tracing::error!("cannot reach NATS"),
                (false, true) => tracing::info!("NATS answers again"),
                _ => {}
            }
            if connected {
                sleep(CHECK_EVERY).await;
            }
        }
    })
}

/// A room that was taken over would find out at its next write, but may have nothing to write while
/// its sockets wait. So after any time in which the lease may have lapsed, every room asks the store.
pub(super) async fn watch_lease(node: Arc<Node>) {
    let mut sure_at = Instant::now();
    loop {
        let asked_at = Instant::now();
        let holds = node.store.check().await.is_ok();
        if !holds || sure_at.elapsed() > LONGEST_SAFE_GAP {
            node.rooms.tell_all(|| Mail::Doubt).await;
        }
        if holds {
            sure_at = asked_at;
        }
        sleep(CHECK_EVERY).await;
    }
}
