use std::time::Duration;

use ladders::client::{Error, Update};
use ladders::protocol::wire::Event;

use crate::harness::TestServer;
use crate::relay::Relay;
use crate::{client, play_out, settings, started, until_error, until_event};

fn reconnections(updates: &[Update]) -> Vec<String> {
    let reason = |update: &Update| {
        if let Update::Reconnecting { reason, .. } = update { Some(reason.to_string()) } else { None }
    };
    updates.iter().filter_map(reason).collect()
}

#[tokio::test]
async fn a_game_goes_on_across_a_restart_and_no_move_is_missed() {
    let mut server = TestServer::start().await;
    let (mut ana, mut bo) = started(client(server.url()), |bo| bo).await;
    let mut fan = client(ana.watch_link()).watch().await.unwrap();
    ana.throw().unwrap();
    until_event(&mut bo, |event| matches!(event, Event::Moved { .. })).await;
    server.kill().await;
    assert!(bo.throw().unwrap());
    server.restart().await;
    let outcomes = tokio::join!(play_out(&mut ana), play_out(&mut bo), play_out(&mut fan));
    for (proof, updates) in <[_; 3]>::from(outcomes) {
        assert_eq!(proof.moves_seen, proof.verified.record().moves.len());
        assert!(!reconnections(&updates).is_empty());
    }
}

#[tokio::test]
async fn a_silent_link_is_found_and_the_throw_that_it_swallowed_is_made() {
    let server = TestServer::start().await;
    let relay = Relay::to(server.address()).await;
    let ana = client(relay.address).heartbeat(Duration::from_millis(700));
    let (mut ana, mut bo) = started(ana, |bo| bo.heartbeat(Duration::from_millis(700))).await;
    relay.go_silent();
    let ((proof, updates), _) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    assert!(reconnections(&updates)[0].contains("gone silent"));
    assert_eq!(proof.moves_seen, proof.verified.record().moves.len());
}

#[tokio::test]
async fn it_gives_up_on_a_server_that_stays_away() {
    let mut server = TestServer::start().await;
    let ana = client(server.url()).name("Ana").give_up_after(Duration::from_millis(100));
    let mut ana = ana.create(settings()).await.unwrap();
    server.kill().await;
    assert!(matches!(until_error(&mut ana).await, Error::Connection { .. }));
}
