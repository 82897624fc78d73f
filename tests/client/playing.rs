use std::path::Path;

use ladders::client::{Error, Update, Warning};
use ladders::protocol::wire::{Code, Command, Event, Notice, Numbered};
use ladders::protocol::{Receipt, verify};

use crate::harness::TestServer;
use crate::{client, play_out, settings, started, until, until_error, until_event, warnings};

fn events(updates: &[Update]) -> Vec<&Numbered> {
    updates
        .iter()
        .filter_map(|update| if let Update::Event(event) = update { Some(event) } else { None })
        .collect()
}

fn files(shelf: &Path) -> Vec<String> {
    shelf.read_dir().unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

#[tokio::test]
async fn players_prove_their_game_and_a_spectator_claims_less() {
    let server = TestServer::start().await;
    let (mut ana, mut bo) = started(client(server.url()), |bo| bo).await;
    let mut fan = client(ana.watch_link()).watch().await.unwrap();
    let (of_ana, of_bo, of_fan) = tokio::join!(play_out(&mut ana), play_out(&mut bo), play_out(&mut fan));
    assert_eq!([of_ana.0.seat, of_bo.0.seat, of_fan.0.seat], [Some(0), Some(1), None]);
    assert_eq!(of_ana.0.moves_seen, of_ana.0.verified.record().moves.len());
    assert_eq!(events(&of_ana.1), events(&of_bo.1));
    assert_eq!(events(&of_ana.1), events(&of_fan.1));
    assert_eq!(warnings(&of_ana.1), [""; 0]);
    assert_eq!(ana.state(), fan.state());
    assert_eq!(fan.invite(), ana.watch_link());
}

#[tokio::test]
async fn a_rematch_has_a_fresh_secret_and_every_receipt_and_record_is_kept() {
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let (mut ana, mut bo) = started(client(server.url()).folder(folder.path()), |bo| bo).await;
    let ((first, _), _) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    ana.send(Command::Start).unwrap();
    let ((second, _), _) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    assert_ne!(first.receipt.unwrap().commitment, second.receipt.as_ref().unwrap().commitment);

    let receipts = files(&folder.path().join("receipts"));
    let receipts: Vec<Receipt> = receipts.iter().map(|json| serde_json::from_str(json).unwrap()).collect();
    let saved = verify(&std::fs::read_to_string(second.file.unwrap()).unwrap()).unwrap();
    let mut seats: Vec<_> = receipts.iter().map(|receipt| saved.check_receipt(receipt).ok()).collect();
    seats.sort();
    assert_eq!(seats, [None, Some(Some(0))]);
    assert_eq!(files(&folder.path().join("open")), [""; 0]);
}

#[tokio::test]
async fn a_new_process_gets_the_seat_and_the_receipt_back() {
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let (mut ana, bo) = started(client(server.url()), |bo| bo.folder(folder.path())).await;
    let again = client(bo.invite()).token(bo.token()).folder(folder.path());
    drop(bo);
    let mut bo = again.resume().await.unwrap();
    let (_, (proof, updates)) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    assert_eq!((proof.seat, warnings(&updates)), (Some(1), vec![]));
}

#[tokio::test]
async fn a_receipt_whose_game_has_vanished_is_reported_on_the_next_visit() {
    let (mut server, folder) =
        (TestServer::with(&["--database", ":memory:"]).await, tempfile::tempdir().unwrap());
    let (ana, bo) = started(client(server.url()).folder(folder.path()), |bo| bo).await;
    let kept = ana.state().header.as_ref().unwrap().receipt();
    drop((ana, bo));
    server.restart().await;
    let mut ana = client(server.url()).name("Ana").folder(folder.path()).create(settings()).await.unwrap();
    let reported = until(&mut ana, |update| match update {
        Update::Warning(Warning::Unfinished { receipt, .. }) => Some(receipt.receipt),
        _ => None,
    });
    assert_eq!(reported.await, kept);
}

#[tokio::test]
async fn a_folder_that_cannot_be_written_is_a_warning_and_the_game_is_still_proved() {
    let (server, file) = (TestServer::start().await, tempfile::NamedTempFile::new().unwrap());
    let (mut ana, mut bo) = started(client(server.url()).folder(file.path()), |bo| bo).await;
    let ((proof, updates), _) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    assert_eq!((proof.seat, proof.file), (Some(0), None));
    assert!(warnings(&updates)[0].contains("cannot use"));
}

#[tokio::test]
async fn someone_who_joins_during_a_game_plays_the_next() {
    let server = TestServer::start().await;
    let (mut ana, mut bo) = started(client(server.url()), |bo| bo).await;
    let mut cy = client(ana.invite()).name("Cy").join().await.unwrap();
    for seat in [None, Some(2)] {
        let (_, _, (proof, _)) = tokio::join!(play_out(&mut ana), play_out(&mut bo), play_out(&mut cy));
        assert_eq!(proof.seat, seat);
        ana.send(Command::Start).unwrap();
    }
}

#[tokio::test]
async fn a_quick_match_starts_by_itself() {
    let server = TestServer::start().await;
    let mut ana = client(server.url()).name("Ana").quick_match(2).await.unwrap();
    let mut bo = client(server.url()).name("Bo").quick_match(2).await.unwrap();
    let ((of_ana, _), (of_bo, _)) = tokio::join!(play_out(&mut ana), play_out(&mut bo));
    assert_eq!([of_ana.seat, of_bo.seat], [Some(0), Some(1)]);
}

#[tokio::test]
async fn refusals_are_told_and_a_removed_member_does_not_come_back() {
    let server = TestServer::start().await;
    let nowhere = client(format!("{}/r/AAAAAA", server.url())).name("Bo").join().await.unwrap_err();
    assert!(matches!(nowhere, Error::Refused(refusal) if refusal.code == Code::RoomNotFound));
    assert!(matches!(client(server.url()).join().await, Err(Error::Link(_))));

    let mut ana = client(server.url()).name("Ana").create(settings()).await.unwrap();
    let mut bo = client(ana.invite()).name("Bo").join().await.unwrap();
    assert!(!bo.throw().unwrap());
    bo.send(Command::Start).unwrap();
    let refused =
        until(
            &mut bo,
            |update| if let Update::Notice(Notice::Error(no)) = update { Some(no.code) } else { None },
        );
    assert_eq!(refused.await, Code::NotHost);
    ana.send(Command::Remove { who: bo.member().unwrap().into() }).unwrap();
    until_event(&mut ana, |event| matches!(event, Event::Left { .. })).await;
    assert!(matches!(until_error(&mut bo).await, Error::Closed { code: 4001, .. }));
    assert!(matches!(bo.next().await, Err(Error::Ended)));
}
