//! What every store does with records.

use std::time::SystemTime;

use super::*;

pub(super) async fn records_come_back_byte_for_byte(store: &dyn Store) {
    let mut room = new_room(store, "A").await;
    let json = format!(
        "{{ \"b\":1.0,\n\"a\":\"Zoë 🎲 \\u0000 '\", \"long\":{:?} }}",
        (0..50_000).collect::<Vec<_>>()
    );
    let record = NewRecord {
        game: "g".into(),
        packed: PackedRecord::pack(Vec::new(), [json.clone().into()]),
        summary: None,
        title: None,
    };
    play(store, &mut room, Append { record: Some(record), ..adding([entry("finished")]) }).await.unwrap();
    let packed = store.record("g").await.unwrap().unwrap();
    assert_eq!(packed.clone().into_json(json.len() - 1), Ok(None));
    assert_eq!(packed.into_json(json.len()), Ok(Some(json)));
    for unknown in ["G", "g\0", "%"] {
        assert_eq!(store.record(unknown).await, Ok(None));
    }
}

pub(super) async fn recent_games_leave_out_private_ones(store: &dyn Store) {
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let (mut room, start) = (new_room(store, "A").await, now());
    for (game, summary) in [("1", Some("one")), ("2", Some("two")), ("3", None), ("4", Some("four"))] {
        play(store, &mut room, finishing(game, summary)).await.unwrap();
    }
    let first = store.recent_games(None, 2).await.unwrap();
    let rest = store.recent_games(Some(first[1].cursor), usize::MAX).await.unwrap();
    assert_eq!(first.iter().chain(&rest).map(|row| &row.summary).collect::<Vec<_>>(), ["four", "two", "one"]);
    assert!((start..=now()).contains(&first[0].stored_at));
}

pub(super) async fn a_title_is_kept_until_its_game_is_unlisted(store: &dyn Store) {
    let (mut ours, mut theirs) = (new_room(store, "A").await, new_room(store, "B").await);
    play(store, &mut ours, finishing("private", None)).await.unwrap();
    play(store, &mut theirs, notices::noticed("noticed")).await.unwrap();
    let admin = store.admin();
    let title = async |game| admin.record_row(game).await.unwrap().unwrap().room_title();
    assert_eq!(title("private").await, "title of private");
    admin.unlist_games_of(ours.room).await.unwrap();
    assert_eq!([title("private").await, title("noticed").await], ["", "title of noticed"]);
    assert_eq!(admin.unlist_game("noticed").await, Ok(true));
    assert_eq!(title("noticed").await, "");
}

pub(super) async fn records_can_be_deleted(store: &dyn Store) {
    let (mut ours, mut theirs) = (new_room(store, "A").await, new_room(store, "B").await);
    for game in ["1", "2", "3"] {
        play(store, &mut ours, finishing(game, Some(game))).await.unwrap();
    }
    play(store, &mut theirs, finishing("theirs", Some("theirs"))).await.unwrap();
    assert_eq!(store.delete_record("1").await, Ok(true));
    assert_eq!(store.delete_record("1").await, Ok(false));

    play(store, &mut ours, Append { delete_records: true, ..finishing("4", Some("4")) }).await.unwrap();
    let left = store.recent_games(None, 9).await.unwrap();
    assert_eq!(left.iter().map(|row| &row.summary).collect::<Vec<_>>(), ["4", "theirs"]);
    assert_eq!(store.record("2").await, Ok(None));
}

pub(super) async fn old_records_go_oldest_first(store: &dyn Store) {
    let mut room = new_room(store, "A").await;
    for game in 1..=70 {
        play(store, &mut room, finishing(&game.to_string(), None)).await.unwrap();
    }
    assert_eq!(store.delete_old_records(HOUR, 9).await, Ok(0));
    assert_eq!(store.delete_old_records(Duration::MAX, 9).await, Ok(0));
    assert_eq!(store.delete_old_records(Duration::ZERO, 69).await, Ok(69));
    assert!(store.record("70").await.unwrap().is_some());
    assert_eq!(store.delete_old_records(Duration::ZERO, 2).await, Ok(1));
}
