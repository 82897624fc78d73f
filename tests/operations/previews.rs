//! What a link shows in a chat, and who may frame a page.

use std::time::SystemTime;

use serde_json::{Value, json};

use crate::admin::{run, run_json};
use crate::harness::{Answer, Table, TestServer, request};
use crate::moderating::text;
use crate::requests::TOKEN;

const PLAIN_TITLE: &str = "Snakes and Ladders";

/// The content of an Open Graph tag, as it is written.
pub fn tag<'a>(page: &'a Answer, property: &str) -> &'a str {
    let found = page.body.split_once(&format!("<meta property=\"{property}\" content=\""));
    found.unwrap_or_else(|| panic!("no {property} in {}", page.body)).1.split('"').next().unwrap()
}

/// The page's picture, which must be what its tags say, and small enough for WhatsApp.
async fn picture(server: &TestServer, page: &Answer) -> Answer {
    let picture = server.get(tag(page, "og:image").strip_prefix(&server.url()).unwrap()).await;
    assert_eq!(picture.headers["content-type"], "image/png");
    let (png, size) = (&picture.bytes, ["og:image:width", "og:image:height"].map(|name| tag(page, name)));
    assert_eq!([16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()).to_string()), size);
    assert!(png.starts_with(b"\x89PNG") && png.len() < 600_000, "{} bytes", png.len());
    picture
}

async fn title_at(server: &TestServer, kind: &str, id: &Value) -> String {
    tag(&server.get(&format!("/{kind}/{}", text(id))).await, "og:title").into()
}

async fn about(server: &TestServer, game: &Value) -> Value {
    server.get(&format!("/api/games/{}/about", text(game))).await.json()
}

#[tokio::test]
async fn links_unfurl_with_a_title_and_the_board_and_without_names_or_other_codes() {
    let mut server = TestServer::start().await;
    let title = "<b>\"Tea\" & %ROOT%";
    let mut table =
        Table::lobby(&server, 2, json!({"name": "Quillfeather", "board": "quick", "title": title})).await;
    let (code, watch_code) = (table.room(), table.host().welcome["watch_code"].clone());
    let (invite, watch) = (format!("/r/{}", text(&code)), format!("/w/{}", text(&watch_code)));
    let summary = async || server.get(&format!("/api/rooms/{}", text(&code))).await.json();
    let before = summary().await;
    let mut pages = vec![(server.get(&invite).await, invite.clone()), (server.get(&watch).await, watch)];
    let quick = picture(&server, &pages[0].0).await.bytes;
    assert_eq!(summary().await, before, "nobody has come in");

    let game = table.start().await["game"].take();
    let replay = format!("/g/{}", text(&game));
    for path in [&replay, &format!("/embed{replay}")] {
        let unfinished = server.get(path).await;
        assert!(unfinished.status == 404 && unfinished.body.contains("main.js"), "{unfinished:?}");
    }
    table.play_out().await;
    pages.push((server.get(&replay).await, replay.clone()));
    for (page, path) in &pages {
        assert_eq!(page.status, 200);
        assert_eq!(tag(page, "og:title"), "&lt;b&gt;&quot;Tea&quot; &amp; %ROOT% · Snakes and Ladders");
        assert_eq!(tag(page, "og:url"), server.url() + path);
        assert!(!page.body.contains("Quillfeather"));
        assert_eq!(page.body.contains(text(&code)), *path == invite, "{path}");
        assert_eq!(picture(&server, page).await.bytes, quick);
    }
    let descriptions = pages.iter().map(|(page, _)| tag(page, "og:description")).collect::<Vec<_>>();
    assert_eq!(descriptions[..2], ["Join the game. There is nothing to install.", "Watch it live."]);
    assert!(descriptions[2].starts_with("Replay a game that was played on 20"), "{descriptions:?}");
    assert_eq!(server.get(&format!("{}).", replay.to_uppercase())).await.status, 200);

    // As crowded as a board can be: a short snake or ladder on every other cell.
    let jumps =
        |first: u32, by: i32| (first..9900).step_by(4).map(move |from| [from, from.wrapping_add_signed(by)]);
    let board = json!({"cells": 10_000, "snakes": Vec::from_iter(jumps(704, -701)), "ladders": Vec::from_iter(jumps(2, 99))});
    table
        .host()
        .ask(json!({"type": "configure", "board": board, "rules": {"finish": "reach"}}), "settings")
        .await;
    let changed = server.get(&invite).await;
    assert_ne!(tag(&changed, "og:image"), tag(&pages[0].0, "og:image"));
    assert_ne!(picture(&server, &changed).await.bytes, quick);

    server.restart().await;
    let about = about(&server, &game).await;
    let age =
        SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs().abs_diff(about["finished_at"].as_u64().unwrap());
    assert!(about["title"] == title && age < 3600, "{about}");
    assert!(!server.record(&game).await.to_string().contains("Tea"));
}

#[tokio::test]
async fn a_title_is_left_out_if_it_names_a_player_has_a_listed_word_or_was_unlisted() {
    let words = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&words, "rat").unwrap();
    let server =
        TestServer::with(&["--admin-token", TOKEN, "--word-list", words.path().to_str().unwrap()]).await;
    let mut table = Table::lobby(
        &server,
        2,
        json!({"name": "Zoë Roy", "board": {"cells": 6}, "rules": {"finish": "reach"}}),
    )
    .await;
    let (room, mut games) = (table.room(), Vec::new());
    for (title, previewed, replayed) in
        [("ZOËs day", false, true), ("Rat race", false, false), ("Picnic", true, true)]
    {
        table.host().ask(json!({"type": "configure", "title": title}), "settings").await;
        table.start().await;
        let game = table.play_out().await["game"].take();
        let shown = if previewed { format!("{title} · {PLAIN_TITLE}") } else { PLAIN_TITLE.into() };
        assert_eq!([title_at(&server, "r", &room).await, title_at(&server, "g", &game).await], [&*shown; 2]);
        assert_eq!(about(&server, &game).await["title"], if replayed { title } else { "" });
        games.push(game);
    }
    assert_eq!(run_json(&server, &["search", "picnic"]).await["games"][0]["game"], games[2]);

    table.host().ask(json!({"type": "configure", "spectators": false}), "settings").await;
    assert_eq!(title_at(&server, "w", &table.host().welcome["watch_code"]).await, PLAIN_TITLE);

    run(&server, &["unlist", text(&room)]).await;
    table.start().await;
    games.push(table.play_out().await["game"].take());
    assert_eq!(title_at(&server, "r", &room).await, PLAIN_TITLE);
    for game in &games {
        assert_eq!(title_at(&server, "g", game).await, PLAIN_TITLE);
        assert_eq!(about(&server, game).await["title"], "");
    }
}

#[tokio::test]
async fn pages_and_pictures_count_wrong_codes_and_then_tell_right_ones_from_them_no_more() {
    let server = TestServer::with(&["--wrong-codes-per-hour=2"]).await;
    let room = Table::lobby(&server, 1, json!({"title": "Picnic"})).await.room();
    let right = text(&room);
    assert_eq!(server.get("/r/AAAAAA").await.status, 200);
    assert!(title_at(&server, "r", &room).await.starts_with("Picnic"));
    assert_eq!(server.get("/api/rooms/AAAAAA/preview.png").await.status, 404);

    let (known, unknown) = (server.get(&format!("/r/{right}")).await, server.get("/r/AAAAAA").await);
    assert_eq!((known.status, known.body.replace(right, "AAAAAA")), (200, unknown.body));
    assert_eq!(server.get(&format!("/api/rooms/{right}/preview.png")).await.status, 429);
}

#[tokio::test]
async fn a_board_to_print_is_in_the_language_that_is_asked_for() {
    let server = TestServer::start().await;
    let body = json!({"board": "quick", "route": true, "lang": "de-AT"}).to_string();
    let json = [("content-type", "application/json")];
    let svg = request(server.address(), "POST", "/api/boards/render", &json, body.as_bytes()).await.body;
    assert!(svg.contains(">ZIEL<") && svg.contains(">Der schnellste Weg: "), "{svg}");
}

#[tokio::test]
async fn only_an_embed_may_be_framed_by_any_site_and_a_tunnel_gets_its_own_address() {
    let server = TestServer::with(&["--allow-origins=https://school.example", "--path-prefix=/play"]).await;
    for (path, embed) in [
        ("/embed/w/AAAAAAAAAA", true),
        ("/play/Embed/g/abc/", true),
        ("/embed/r/AAAAAA", false),
        ("/embed", false),
        ("/w/AAAAAAAAAA", false),
        ("/r/embed/w/AAAAAA", false),
        ("/admin", false),
    ] {
        let page = request(server.address(), "GET", path, &[("accept", "text/html")], b"").await;
        let policy = page.headers["content-security-policy"].to_str().unwrap();
        let ancestors = policy.split_once("frame-ancestors ").map(|(_, list)| list);
        assert_eq!(ancestors, (!embed).then_some("'self' https://school.example"), "{path}");
        assert_eq!(page.body.contains(r#"<meta name="embed">"#), embed, "{path}");
    }
    let tunnel = [("x-forwarded-host", "far.example"), ("x-forwarded-proto", "https")];
    for path in ["/play/editor", "/editor"] {
        let page = request(server.address(), "GET", path, &tunnel, b"").await;
        assert_eq!(tag(&page, "og:url"), "https://far.example/play/editor");
        assert_eq!(tag(&page, "og:image"), "https://far.example/play/api/preview.png");
    }
}

#[tokio::test]
async fn a_preview_and_the_home_screen_speak_the_language_of_whoever_asks() {
    let server = TestServer::start().await;
    let asked =
        async |path, list| request(server.address(), "GET", path, &[("accept-language", list)], b"").await;
    for (path, list, language, title) in [
        ("/", "xx, pt-BR;q=0.9, en;q=0.8", r#"lang="pt" dir="ltr""#, "Cobras e Escadas"),
        ("/?lang=AR", "hi", r#"lang="ar" dir="rtl""#, "السلم والثعبان"),
        ("/?lang=xx", "*", r#"lang="en" dir="ltr""#, PLAIN_TITLE),
    ] {
        let page = asked(path, list).await;
        assert_eq!(tag(&page, "og:title"), title);
        assert!(page.body.contains(language) && !page.body.contains("{{"), "{page:?}");
        assert!(page.headers["vary"].to_str().unwrap().contains("accept-language"));
    }
    let manifest = asked("/app/manifest.json", "hi-IN").await.json();
    assert_eq!(manifest["name"], "साँप सीढ़ी");
    for icon in manifest["icons"].as_array().unwrap() {
        assert!(server.get(&format!("/app/{}", text(&icon["src"]))).await.bytes.starts_with(b"\x89PNG"));
    }
}
