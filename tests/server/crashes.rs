//! The real binary, killed at random moments. `LADDERS_KILLS` sets how often.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::harness::{Crowd, TestServer};

#[tokio::test]
async fn no_event_that_anyone_saw_is_lost_when_the_server_is_killed() {
    let kills: u32 = std::env::var("LADDERS_KILLS").map_or(12, |kills| kills.parse().unwrap());
    let mut server = TestServer::start().await;
    let crowd = Crowd::gather(&[server.address()], 50, 2);
    for kill in 0..kills {
        // The wait is the input here: it picks the moment, from the first reconnect to full play.
        sleep(Duration::from_millis((getrandom::u32().unwrap() % 900).into())).await;
        server.restart().await;
        if kill % 10 == 5 {
            crowd.goes_on(Instant::now()).await;
        }
    }
    let lost = crowd.sockets_lost(0);
    let tally = crowd.disperse(&server).await;
    println!("{kills} kills, {lost} sockets cut: {tally:?}");
    assert!(tally.games >= 50 && lost >= 100);
}
