//! The commands, flags and routes of each release, and the binary of 0.1 as a client of today's server.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{Answer, BINARY, Table, TestServer, Tournament, marks, released_binary, request};

const INTERFACE: &str = "tests/released/0.1/interface.txt";
const TOKEN: &str = "an-admin-token-for-tests";

/// Adds a line for a command, and for each of its flags, variables and listed values. Then its subcommands'.
fn describe_command(binary: &Path, words: &[&str], lines: &mut BTreeSet<String>) {
    let help = Command::new(binary).args(words).arg("-h").output().unwrap();
    assert!(help.status.success(), "{words:?}");
    let (command, mut section) = ([&["ladders"], words].concat().join(" "), "");
    for line in str::from_utf8(&help.stdout).unwrap().lines() {
        let mut parts = line.split([' ', ',', '=', ']']).filter(|part| !part.is_empty());
        if !line.starts_with(' ') {
            section = line;
        } else if section == "Commands:" && !line.starts_with("   ") {
            let name = parts.next().filter(|name| *name != "help");
            name.into_iter().for_each(|name| describe_command(binary, &[words, &[name]].concat(), lines));
        } else if !section.starts_with("Example") {
            let flags = parts.clone().take_while(|part| part.starts_with('-'));
            let variable = parts.clone().find(|part| part.starts_with("LADDERS_"));
            let values = parts.skip_while(|part| *part != "[possible").skip(2);
            lines.extend(flags.chain(variable).chain(values).map(|name| format!("{command} {name}")));
        }
    }
    lines.insert(command);
}

/// Adds a line for each field, with its type. Items of a list share one name.
fn describe_json(name: &str, value: &Value, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| describe_json(&format!("{name}[]"), item, lines));
            "list"
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| describe_json(&format!("{name}.{key}"), field, lines));
            "object"
        }
    };
    lines.insert(format!("{name} {kind}"));
}

/// Adds the status, the media type and the fields that each route answers with.
async fn describe_routes(server: &TestServer, lines: &mut BTreeSet<String>) {
    let settings = json!({"public": true, "board": {"cells": 9}, "rules": {"finish": "reach"}});
    let mut table = Table::playing(server, 2, settings).await;
    let game = table.play_out().await["game"].take();
    let (room, board) = (table.room(), r#"{"board": "quick"}"#);
    let pages = ["/", "/editor", "/check", "/r/{room}", "/w/{watch_code}", "/g/{game}"];
    let others = ["/livez", "/healthz", "/metrics", "/ws", "/api/server", "/api/qr?text=a", "/api/boards"];
    let rooms = ["/api/rooms", "/api/rooms/{room}", "/api/rooms/ZZZZZZ", "/api/admin/rooms"];
    let games = ["/api/games", "/api/games/{game}", "/api/games/{game}/odds"];
    let gets = [&pages[..], &others, &rooms, &games].concat().into_iter().map(|path| ("GET", path, ""));
    let changes = [
        ("POST", "/api/boards/read", r#"{"cells": 9, "ladders": [[2, 8]]}"#),
        ("POST", "/api/boards/solve", board),
        ("POST", "/api/boards/analyze", board),
        ("POST", "/api/boards/generate", r#"{"seed": 7}"#),
        ("POST", "/api/boards/render", board),
        ("POST", "/api/admin/announcements", r#"{"text": "Hello"}"#),
        ("DELETE", "/api/admin/games/{game}", ""),
        ("DELETE", "/api/admin/rooms/{room}", ""),
    ];
    let bearer = format!("Bearer {TOKEN}");
    let headers = [("authorization", bearer.as_str()), ("content-type", "application/json")];
    let listed = async || server.get("/api/rooms").await.json()["items"].get(0).map(drop);
    crate::harness::eventually("the room is listed", listed).await;
    for (method, route, body) in gets.chain(changes) {
        let values =
            [("{room}", &room), ("{watch_code}", &table.host().welcome["watch_code"]), ("{game}", &game)];
        let path = values
            .iter()
            .fold(route.to_owned(), |path, (name, value)| path.replace(name, value.as_str().unwrap()));
        let answer = request(server.address(), method, &path, &headers, body.as_bytes()).await;
        describe_answer(&format!("{method} {route}"), &answer, lines);
    }
}

fn describe_answer(route: &str, answer: &Answer, lines: &mut BTreeSet<String>) {
    let media_type = answer.headers.get("content-type").map_or("", |value| value.to_str().unwrap());
    lines.insert(format!("{route} {} {media_type}", answer.status).trim_end().into());
    if media_type == "application/json" {
        describe_json(&format!("{route} $"), &answer.json(), lines);
    } else if route == "GET /metrics" {
        let types = answer.body.lines().filter_map(|line| line.strip_prefix("# TYPE "));
        lines.extend(types.map(|metric| format!("GET /metrics {metric}")));
    }
}

/// The same for the routes that release 0.1 lacks.
async fn describe_later_routes(server: &TestServer, lines: &mut BTreeSet<String>) {
    let mut tournament = Tournament::lobby(server, 2, json!({"rounds": 1})).await;
    tournament.play_round(server).await;
    let code = tournament.host.welcome["watch_code"].as_str().unwrap();
    let game = tournament.round().tables[0].game.clone().unwrap();
    for route in [
        "/api/tournaments/{code}",
        "/api/tournaments/{code}/standings.csv",
        "/api/rooms/{code}/preview.png",
        "/api/games/{game}/preview.png",
        "/api/games/{game}/about",
        "/embed/w/{code}",
        "/embed/g/{game}",
        "/app/manifest.json",
        "/app/worker.js",
    ] {
        let answer = server.get(&route.replace("{code}", code).replace("{game}", &game)).await;
        describe_answer(&format!("GET {route}"), &answer, lines);
    }
    let answers = marks(server, &tournament.host, "answers.csv").await;
    describe_answer("GET /api/rooms/{code}/answers.csv", &answers, lines);
}

async fn interface(binary: &Path, server: &TestServer) -> BTreeSet<String> {
    let mut lines = BTreeSet::new();
    describe_command(binary, &[], &mut lines);
    describe_routes(server, &mut lines).await;
    lines
}

#[tokio::test]
async fn every_released_command_flag_route_and_field_is_still_there() {
    let server = TestServer::with(&["--admin-token", TOKEN]).await;
    let mut today = interface(Path::new(BINARY), &server).await;
    describe_later_routes(&server, &mut today).await;
    if let Ok(version) = std::env::var("LADDERS_NEW_FIXTURE") {
        std::fs::create_dir_all(format!("tests/released/{version}")).unwrap();
        let list = String::from_iter(today.iter().flat_map(|line| [line, "\n"]));
        std::fs::write(format!("tests/released/{version}/interface.txt"), list).unwrap();
    }
    for version in std::fs::read_dir("tests/released").unwrap() {
        let released = std::fs::read_to_string(version.unwrap().path().join("interface.txt")).unwrap();
        assert_eq!(Vec::from_iter(released.lines().filter(|line| !today.contains(*line))), [""; 0]);
    }
}

#[test]
fn so_are_the_flags_that_help_does_not_list() {
    for line in
        ["board analyze --svg=a", "board generate --size=9", "board generate --json", "bench --colyseus"]
    {
        let output = Command::new(BINARY).args(line.split(' ')).arg("-h").output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }
}

#[tokio::test]
async fn the_released_binary_has_the_interface_that_is_on_file() {
    let Some(server) = TestServer::released(&["--admin-token", TOKEN]).await else { return };
    let found: String =
        interface(&released_binary().unwrap(), &server).await.iter().flat_map(|line| [line, "\n"]).collect();
    if !Path::new(INTERFACE).exists() {
        std::fs::write(INTERFACE, &found).unwrap();
    }
    assert_eq!(std::fs::read_to_string(INTERFACE).unwrap(), found);
}

#[tokio::test]
async fn the_released_binary_plays_against_todays_server_and_verifies_its_record() {
    let Some(binary) = released_binary() else { return };
    let (server, folder) = (TestServer::start().await, tempfile::tempdir().unwrap());
    let run = async |arguments: &[&str]| {
        let mut command = tokio::process::Command::new(&binary);
        command.args(arguments).env("LADDERS_FOLDER", folder.path()).stdin(Stdio::null());
        let output = command.kill_on_drop(true).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let settings = json!({"board": "quick", "one_seat_each": true, "rules": {"bump": true}});
    let mut table = Table::lobby(&server, 1, settings).await;
    let invite = format!("{}/r/{}", server.url(), table.room().as_str().unwrap());
    let host = async {
        table.host().until("joined").await;
        table.host().ask(json!({"type": "rename", "name": "Ana", "once": "a"}), "seats").await;
        table.start().await;
        table.play_out().await
    };
    let play = ["play", &invite, "--name=Bo"];
    let (finished, played) = tokio::join!(host, run(&play));
    assert!(played.contains("Matches your receipt"), "{played}");
    run(&["verify", &format!("{}/g/{}", server.url(), finished["game"].as_str().unwrap())]).await;

    // The record of a removal has a `reason` that 0.1 does not know.
    let mut table = Table::playing(&server, 2, json!({})).await;
    table.throw().await;
    let remove = json!({"type": "remove", "who": table.players[1].id()});
    let game = table.host().ask(remove, "finished").await["game"].clone();
    assert!(server.record(&game).await.to_string().contains("removed_by_host"));
    run(&["verify", &format!("{}/g/{}", server.url(), game.as_str().unwrap())]).await;
}

#[tokio::test]
async fn a_game_begun_on_the_released_binary_ends_on_todays() {
    let Some(mut server) = TestServer::released(&[]).await else { return };
    let mut table = Table::playing(&server, 2, json!({})).await;
    let first = table.throw().await;
    server.upgrade().await;
    table.resume(&server).await;
    assert_eq!(server.record(&table.play_out().await["game"]).await["moves"][0]["dice"], first["dice"]);
}
