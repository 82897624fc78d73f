//! `ladders admin find`, `search` and `erase`.

use serde_json::{Value, json};

use crate::admin::{refusal, run, run_json};
use crate::harness::{Table, TestServer, Tournament, asking, eventually, marks};
use crate::moderating::{report, text};
use crate::previews::tag;
use crate::requests::TOKEN;
use crate::services::{Nats, Postgres, Security};

const NAME: &str = "Zoë Quillfeather";
/// In capitals, and with a combining diaeresis.
const AS_TYPED: &str = "ZOE\u{308} QUILLFEATHER";

async fn lobby(server: &TestServer, name: &str) -> Table {
    Table::lobby(server, 2, json!({"name": name, "board": "quick", "public": true})).await
}

async fn play(table: &mut Table) -> Value {
    table.start().await;
    table.play_out().await["game"].clone()
}

fn sorted(list: Value) -> Vec<String> {
    let mut items: Vec<String> = serde_json::from_value(list).unwrap();
    items.sort();
    items
}

/// Leaves the name in every kind of place on `server`, and erases it through `asked`. Gives a room that
/// is still in play, so that the journal is still in use.
async fn erase_everywhere(server: &TestServer, asked: &TestServer, before_erasing: impl FnOnce()) -> Table {
    let mut bystanders = lobby(server, "Zoë Q").await;
    let kept = play(&mut bystanders).await;
    bystanders.start().await;
    bystanders.throw().await;

    // Only the history has the name, and the record of the first game.
    let mut renamed = lobby(server, NAME).await;
    let first = play(&mut renamed).await;
    renamed.host().ask(json!({"type": "rename", "name": "Someone Else"}), "seats").await;
    let second = play(&mut renamed).await;
    // Only a compressed record has it.
    let mut closed = Table::lobby(server, 2, json!({"name": NAME.to_lowercase(), "board": "quick"})).await;
    let private = play(&mut closed).await;
    run(asked, &["close", text(&closed.room())]).await;
    let mut seatless = server.enter(json!({"type": "create", "name": NAME, "seat": false})).await;
    let mut playing = lobby(server, NAME).await;
    let unfinished = playing.start().await["game"].clone();
    assert_eq!(
        report(asked, json!({"room": playing.room(), "about": "name", "who": NAME})).await.status,
        204
    );
    let line = format!("I know {NAME}!");
    let said = bystanders.host().ask(json!({"type": "chat", "text": line}), "chat").await;
    let about_the_line =
        json!({"room": bystanders.room(), "about": "chat", "who": said["from"], "text": line});
    assert_eq!(report(asked, about_the_line).await.status, 204);

    let rooms = sorted(json!([renamed.room(), seatless.room(), playing.room()]));
    let found = run_json(asked, &["find", AS_TYPED]).await;
    assert_eq!(sorted(found["rooms"].clone()), rooms);
    assert_eq!(sorted(found["games"].clone()), sorted(json!([first, private])));
    let searched = run_json(asked, &["search", "QUILLf"]).await;
    assert_eq!(["rooms", "games"].map(|kind| searched[kind].as_array().unwrap().len()), [3, 2]);
    assert!(refusal(asked, &["erase", NAME]).await.contains("This would delete 3 rooms and 2 games"));
    server.record(&first).await;

    let page = asked.get(&format!("/r/{}", text(&renamed.room()))).await;
    assert!(tag(&page, "og:description").starts_with("Join the game"), "{page:?}");

    bystanders.throw().await;
    before_erasing();
    let erased = run_json(asked, &["erase", AS_TYPED, "--yes"]).await;
    assert_eq!(sorted(erased["rooms"].clone()), rooms);
    assert_eq!(sorted(erased["games"].clone()), sorted(json!([first, private, unfinished])));
    assert_eq!([seatless.closed().await, playing.host().closed().await], [Some(4002); 2]);
    assert_eq!(run_json(asked, &["find", NAME]).await, json!({"rooms": [], "games": []}));
    assert_eq!(run_json(asked, &["reports"]).await, json!([]));
    for path in ["/api/games", "/api/rooms?list=open", "/api/rooms?list=live"] {
        assert!(!server.get(path).await.body.contains("Quillfeather"), "{path}");
    }
    for path in ["/g/GAME", "/api/games/GAME/about", "/api/games/GAME/preview.png"] {
        assert_eq!(server.get(&path.replace("GAME", text(&first))).await.status, 404, "{path}");
    }
    for game in [kept, second] {
        server.record(&game).await;
    }
    let log = asked.log();
    assert!(
        log.contains(text(&unfinished)) && log.contains(&rooms[0]) && !log.to_lowercase().contains("quillf")
    );
    bystanders
}

fn files_with(server: &TestServer, bytes: &[u8]) -> Vec<String> {
    let files =
        std::fs::read_dir(server.database().parent().unwrap()).unwrap().map(|file| file.unwrap().path());
    let holds = |path: &_| std::fs::read(path).unwrap().windows(bytes.len()).any(|part| part == bytes);
    files.filter(holds).map(|path: std::path::PathBuf| path.display().to_string()).collect()
}

#[tokio::test]
async fn an_erased_name_is_in_none_of_sqlites_files_and_other_games_go_on() {
    let mut server = TestServer::with(&["--admin-token", TOKEN]).await;
    let mut records: Vec<Vec<u8>> = Vec::new();
    let note_the_records = || {
        assert!(!files_with(&server, b"uillfeather").is_empty());
        let database = rusqlite::Connection::open(server.database()).unwrap();
        let mut packed = database.prepare("SELECT record FROM records ORDER BY id").unwrap();
        records = packed.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    };
    let mut bystanders = erase_everywhere(&server, &server, note_the_records).await;
    assert_eq!(files_with(&server, b"uillfeather"), [""; 0]);
    // Compressed, so a search for the name would not find them. Of the four, the first and the third stay.
    let left = records.iter().map(|packed| !files_with(&server, &packed[packed.len() - 32..]).is_empty());
    assert_eq!(left.collect::<Vec<_>>(), [true, false, true, false]);

    bystanders.throw().await;
    let leftover = server.database().with_file_name("ladders.db-download");
    std::fs::write(&leftover, NAME).unwrap();
    server.restart().await;
    assert!(!leftover.exists());
    bystanders.resume(&server).await;
    server.record(&bystanders.play_out().await["game"]).await;
}

#[tokio::test]
async fn a_name_is_found_in_a_room_that_has_left_memory_and_wiped_after_its_room_has_gone() {
    let server = TestServer::with_environment(
        &["--admin-token", TOKEN, "--unload-after-seconds", "1"],
        &[("LADDERS_LOG", "warn")],
    )
    .await;
    let mut host = server.enter(json!({"type": "create", "name": NAME})).await;
    host.close().await;
    eventually("the room is unloaded", async || {
        (run_json(&server, &["rooms"]).await == json!([])).then_some(())
    })
    .await;
    assert_eq!(run_json(&server, &["find", NAME]).await, json!({"rooms": [host.room()], "games": []}));

    run(&server, &["close", text(&host.room())]).await;
    assert!(!files_with(&server, b"uillfeather").is_empty());
    std::fs::write(server.database().with_file_name("ladders.db-download.partial-1"), NAME).unwrap();
    assert!(run(&server, &["erase", NAME, "--yes"]).await.starts_with("Erased 0 rooms and 0 games."));
    assert_eq!(files_with(&server, b"uillfeather"), [""; 0]);
    assert!(refusal(&server, &["erase", " ", "--yes"]).await.contains("at least one visible character"));
    let log = server.log();
    assert!(
        log.contains("the operator closed a room") && log.contains("the operator erased a name"),
        "{log}"
    );
}

#[tokio::test]
async fn any_node_of_a_cluster_erases_and_moderates_the_rooms_of_another() {
    let Some((postgres, nats)) = Postgres::start(Security::default()).zip(Nats::start(Security::default()))
    else {
        return;
    };
    let (database, nats) = (postgres.url(), (nats.url(), nats));
    let flags =
        ["--admin-token", TOKEN, "--trusted-proxies=127.0.0.1", "--database", &database, "--nats", &nats.0];
    let logging = [("LADDERS_LOG", "debug")];
    let node = || TestServer::with_environment(&flags, &logging);
    let (owner, other) = tokio::join!(node(), node());
    let count = "SELECT (SELECT count(*) FROM ladders.chunks WHERE position('uillfeather' IN entries) > 0)
        + (SELECT count(*) FROM ladders.notes WHERE body LIKE '%uillfeather%')
        + (SELECT count(*) FROM ladders.listings WHERE summary LIKE '%uillfeather%')";
    let rows_with_the_name = || postgres.sql("ladders", count).trim().parse::<u32>().unwrap();
    erase_everywhere(&owner, &other, || assert!(rows_with_the_name() > 0)).await;
    assert_eq!(rows_with_the_name(), 0);

    crate::moderating::report_ban_and_lift(&owner, &other).await;
    crate::moderating::unlist(&owner, &other).await;
    assert!(
        refusal(&other, &["backup", &format!("{}.copy", other.database().display())])
            .await
            .contains("pg_dump")
    );
}

#[tokio::test]
async fn an_entrant_is_erased_with_their_tournament_their_tables_and_their_games() {
    let server = TestServer::with(&["--admin-token", TOKEN]).await;
    let mut class = Tournament::lobby(&server, 3, json!({"table_size": 2})).await;
    class.add(&server, NAME).await;
    class.play_round(&server).await;
    class.start().await;
    let mut tables = class.sit_down(&server).await;
    for table in tables.iter_mut().filter(|table| table.state.next.is_none()) {
        table.until("started").await;
    }
    let found = run_json(&server, &["find", AS_TYPED]).await;
    assert_eq!(["rooms", "games"].map(|kind| found[kind].as_array().unwrap().len()), [3, 1]);

    run(&server, &["erase", AS_TYPED, "--yes"]).await;
    assert_eq!(class.host.closed().await, Some(4002));
    for table in &mut tables {
        assert_eq!(table.until("finished").await["ending"], "abandoned");
    }
    assert_eq!(server.get(&class.path()).await.status, 404);
    assert_eq!(run_json(&server, &["find", NAME]).await, json!({"rooms": [], "games": []}));
    assert_eq!(files_with(&server, b"uillfeather"), [""; 0]);
}

#[tokio::test]
async fn a_name_that_only_the_marks_still_hold_is_erased_with_them() {
    let server = TestServer::with(&["--admin-token", TOKEN]).await;
    let mut table = Table::lobby(&server, 2, asking()).await;
    table.players[1].ask(json!({"type": "rename", "name": NAME}), "seats").await;
    table.start_asking(1).await;
    table.open_question().await;
    table.answer(1, false).await;
    table.host().ask(json!({"type": "abandon"}), "finished").await;
    table.players[1].ask(json!({"type": "rename", "name": "Someone Else"}), "seats").await;
    // Two more games, and enough events for a checkpoint, prune the first game's history.
    let database = rusqlite::Connection::open(server.database()).unwrap();
    let named = "SELECT count(*) FROM chunks WHERE instr(entries, CAST('uillfeather' AS BLOB))";
    let mut games = 0;
    while games < 3
        || table.host().seq < 520
        || database.query_row(named, [], |row| row.get::<_, i64>(0)).unwrap() > 0
    {
        table.start().await;
        table.host().ask(json!({"type": "abandon"}), "finished").await;
        games += 1;
        assert!(games < 1000, "the history is never pruned");
    }
    drop(database);
    assert!(marks(&server, &table.players[0], "answers.csv").await.body.contains(NAME));
    assert_eq!(run_json(&server, &["erase", AS_TYPED, "--yes"]).await["rooms"], json!([table.room()]));
    assert_eq!(marks(&server, &table.players[0], "answers.csv").await.status, 404);
    assert_eq!([files_with(&server, b"uillfeather"), files_with(&server, b"nor this")].concat(), [""; 0]);
}
