//! Gathers waiting writes, so that they share a flush.

use tokio::sync::mpsc::Receiver;
use tokio_util::sync::CancellationToken;

/// Calls beyond this many wait for their turn before they are queued.
pub(super) const QUEUE: usize = 4096;

/// Past this, a larger batch saves nothing more and only delays its first write.
const MAX_BATCH: usize = 1024;

/// A steady trickle of writes must not hold a batch back for ever.
const MAX_YIELDS: usize = 16;

/// Waits for a write, lets the runtime run all else that is ready, and takes what that has queued.
/// An idle server therefore adds no delay, and a busy one flushes rarely.
/// False once the store is closing and the queue is empty.
pub(super) async fn gather<T>(
    queue: &mut Receiver<T>,
    closing: &CancellationToken,
    batch: &mut Vec<T>,
) -> bool {
    let first = match closing.run_until_cancelled(queue.recv()).await {
        Some(first) => first,
        None => {
            queue.close();
            queue.recv().await
        }
    };
    let Some(first) = first else { return false };
    batch.push(first);
    for _ in 0..MAX_YIELDS {
        let before = batch.len();
        tokio::task::yield_now().await;
        batch.extend(std::iter::from_fn(|| queue.try_recv().ok()).take(MAX_BATCH - before));
        if batch.len() == before || batch.len() == MAX_BATCH {
            break;
        }
    }
    true
}
