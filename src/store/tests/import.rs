//! Moving from SQLite to PostgreSQL.

use super::*;
use crate::store::postgres::import;

#[tokio::test]
async fn rooms_records_and_the_key_move_together() {
    let Some(postgres) = Postgres::start(Security::default()) else { return };
    let (url, (_folder, file)) = (postgres.url(), new_file());
    let attempt = async || import(file.as_ref(), &url, || ()).await.map_err(|error| error.to_string());
    let old = opened(&file).await;
    let (mut live, mut asleep, mut gone) =
        (new_room(&*old, "live").await, new_room(&*old, "asleep").await, new_room(&*old, "gone").await);
    play(&*old, &mut live, finishing("public", Some("s"))).await.unwrap();
    play(&*old, &mut live, adding([checkpoint("rematch"), entry("move")])).await.unwrap();
    play(&*old, &mut asleep, attachments::attaching(None, &[(3, "mark")], 0..0)).await.unwrap();
    old.release(asleep.room, asleep.epoch, HOUR).await.unwrap();
    play(&*old, &mut gone, notices::noticed("private")).await.unwrap();
    old.delete_room(gone.room, gone.epoch).await.unwrap();
    let (recent, record) = (old.recent_games(None, 9).await, old.record("private").await);

    assert!(attempt().await.unwrap_err().contains("another server is using it"));
    old.close().await;
    let early = opened(&url).await;
    assert!(attempt().await.unwrap_err().contains("a server is using it"));
    early.close().await;
    let moved = attempt().await.unwrap();
    assert_eq!((moved.rooms, moved.records), (2, 2));
    assert!(attempt().await.unwrap_err().contains("holds rooms or records already"));

    let new = opened(&url).await;
    assert_eq!(new.identity().signing_key, old.identity().signing_key);
    assert_eq!(new.identity().generation, old.identity().generation);
    assert_eq!((new.recent_games(None, 9).await, new.record("private").await), (recent, record));
    assert_eq!(new.admin().record_row("private").await.unwrap().unwrap().room_title(), "title of private");
    assert_eq!(notices::due(&*new, "a").await, [("about private".into(), 0)]);
    assert_eq!(attachments::all(&*new, &asleep).await, [(3, "mark".into())]);
    assert_eq!(new.due_rooms(9).await, Ok(vec![live.room]));
    assert_eq!(new.find_room("asleep").await, Ok(Some(asleep.room)));
    assert!(new.claim(asleep.room).await.unwrap().due_in.unwrap() > HOUR / 2);
    live = new.claim(live.room).await.unwrap();
    assert_eq!(live.due_in, None, "a live game must not look idle");
    assert_eq!(live.entries, [checkpoint("rematch"), entry("move")]);
    play(&*new, &mut live, finishing("next", Some("next"))).await.unwrap();
    assert_eq!(history(&*new, &live, 0).await, ["created", "finished", "rematch", "move", "finished"]);
    assert_eq!(new.recent_games(None, 1).await.unwrap()[0].summary, "next");
    assert!(new_room(&*new, "new").await.room > gone.room);
}
