use std::path::Path;

use serde_json::json;
use tempfile::tempdir;

use crate::harness::{Table, TestServer, eventually};
use crate::pty::Terminal;

/// Ana, who hosts, and Bo, on one machine, with Ana to throw first.
async fn game(server: &TestServer, folder: &Path, board: &str) -> (Terminal, Terminal, String) {
    let ana =
        Terminal::run(folder, &["play", &server.url(), "--name=Ana", "--board", board, "--turn-seconds=600"]);
    let invite = ana.invite().await;
    let bo = Terminal::run(folder, &["play", &invite, "--name=Bo"]);
    bo.shows("Waiting for the host").await;
    ana.shows("Press s to start").await;
    ana.press("s");
    ana.shows("Your turn").await;
    (ana, bo, invite)
}

async fn play_out(players: [&Terminal; 2]) {
    eventually("both have seen the game end", async || {
        players
            .iter()
            .filter(|player| player.text().contains("Your turn"))
            .for_each(|player| player.press(" "));
        players.iter().all(|player| player.text().contains("esc closes")).then_some(())
    })
    .await;
}

fn has_colour(terminal: &Terminal) -> bool {
    let screen = terminal.screen();
    let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    let colours = |(row, column)| screen.cell(row, column).map(|cell| [cell.fgcolor(), cell.bgcolor()]);
    cells.any(|place| colours(place) != Some([vt100::Color::Default; 2]))
}

#[tokio::test]
async fn two_terminals_play_a_whole_game_while_a_third_watches() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let (mut ana, bo, invite) = game(&server, folder.path(), "quick").await;
    let fan = Terminal::run(folder.path(), &["watch", &invite]);
    fan.shows("Waiting for Ana to throw").await;
    assert!(
        !fan.text().contains(invite.rsplit('/').next().unwrap()),
        "a spectator's screen has no join code"
    );
    for part in ["30★", "▲11", "▼14", "Start  1  2", "Ana you", "throw 1", " left", "%", "1 watching"] {
        ana.shows(part).await;
    }
    bo.press("cgood luck 🐍\r");
    ana.shows("Bo: good luck 🐍").await;
    ana.press(" ");
    bo.shows("Ana throws").await;
    bo.shows("●").await;

    play_out([&ana, &bo]).await;
    bo.shows("Matches your receipt").await;
    fan.shows("You hold no receipt").await;
    let records: Vec<_> = folder.path().join("records").read_dir().unwrap().collect();
    let record = std::fs::read_to_string(records[0].as_ref().unwrap().path()).unwrap();
    let winner = ["Ana", "Bo"][ladders::protocol::verify(&record).unwrap().end().winner().unwrap()];
    for terminal in [&ana, &bo, &fan] {
        terminal.shows(&format!("{winner} wins")).await;
    }

    ana.press("r");
    bo.press("r");
    ana.shows("Waiting for Bo to throw").await;
    bo.shows("Your turn").await;
    bo.press("xy");
    ana.shows("Played on").await;
    ana.press("q");
    assert_eq!(ana.exit().await, Some(0));
    assert!(ana.is_restored() && ana.text().contains("Matches your receipt"), "{}", ana.text());
    assert_eq!(folder.path().join("seats").read_dir().unwrap().count(), 1, "only Bo still has a seat");
}

#[tokio::test]
async fn a_killed_client_gets_its_seat_and_its_receipt_back() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let (ana, bo, invite) = game(&server, folder.path(), "quick").await;
    drop(bo);
    ana.shows("Bo away").await;
    let bo = Terminal::run(folder.path(), &["play", &invite]);
    bo.shows("Bo you").await;
    drop(ana);
    let ana = Terminal::run(folder.path(), &["play", &server.url(), "--board=quick", "--turn-seconds=600"]);
    ana.shows("Ana you").await;
    play_out([&ana, &bo]).await;
    ana.shows("Matches your receipt").await;
    bo.shows("Matches your receipt").await;
}

#[tokio::test]
async fn it_says_when_the_server_is_gone_and_plays_on_when_it_is_back() {
    let (mut server, folder) = (TestServer::start().await, tempdir().unwrap());
    let (ana, bo, _) = game(&server, folder.path(), "quick").await;
    server.kill().await;
    ana.shows("Connection lost").await;
    ana.press(" ");
    server.restart().await;
    bo.shows("Ana throws").await;
    bo.shows("Your turn").await;
}

#[tokio::test]
async fn it_survives_any_size_and_scrolls_a_tall_board() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let (ana, _bo, _) = game(&server, folder.path(), "long").await;
    ana.shows("for more of the board").await;
    assert!(!ana.text().contains("225★"));
    ana.press(&"\x1b[A".repeat(20));
    ana.shows("225★").await;
    for (columns, rows, sign) in
        [(30, 8, "Make the terminal"), (50, 12, "Your turn"), (10, 3, "Make the"), (200, 60, "225★")]
    {
        ana.resize(columns, rows);
        ana.until(sign, |text| {
            (text.contains(sign) && (columns < 50 || text.lines().last()?.contains("throw"))).then_some(())
        })
        .await;
    }
    ana.shows("▲37").await;
    ana.press(" ");
    ana.shows("Ana throws").await;
}

#[tokio::test]
async fn the_classic_board_fits_with_colour_or_without() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let terminal = Terminal::with_no_color(no_color, folder.path(), &["play", &server.url(), "--new"]);
        terminal.invite().await;
        let text = terminal.text();
        assert!(["100★", "▲38", "▼78"].iter().all(|part| text.contains(part)), "{text}");
        assert!(text.contains(|c| ('⠁'..='⣿').contains(&c)), "snakes and ladders are drawn:\n{text}");
        assert_eq!(has_colour(&terminal), is_coloured);
    }
}

#[tokio::test]
async fn the_terminal_is_restored_however_the_client_ends() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let mut table = Table::lobby(&server, 1, json!({})).await;
    let invite = format!("{}/r/{}", server.url(), table.room().as_str().unwrap());
    for (ending, status) in
        [("q", 0), ("\x03", 0), ("TERM", 0), ("INT", 0), ("HUP", 0), ("QUIT", 0), ("removed", 2)]
    {
        let mut terminal = Terminal::run(folder.path(), &["play", &invite, "--name=Bo", "--new"]);
        let member = table.host().until("joined").await["member"].take();
        terminal.shows("quit").await;
        assert!(!terminal.is_restored());
        match ending {
            "q" | "\x03" => terminal.press(ending),
            "removed" => table.host().send(json!({"type": "remove", "who": member})).await,
            signal => terminal.signal(signal),
        }
        assert_eq!(terminal.exit().await, Some(status), "{ending:?}");
        assert!(terminal.is_restored(), "{ending:?}");
    }
}

#[tokio::test]
async fn someone_who_finds_the_seats_taken_watches() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let mut table = Table::lobby(&server, 2, json!({"max_seats": 2})).await;
    let invite = format!("{}/r/{}", server.url(), table.room().as_str().unwrap());
    let terminal = Terminal::run(folder.path(), &["play", &invite]);
    terminal.shows("1 watching").await;
    table.start().await;
    terminal.shows("Waiting for P0 to throw").await;
}

#[tokio::test]
async fn one_player_and_a_bot_with_automatic_throws_is_a_game() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let terminal = Terminal::run(
        folder.path(),
        &["play", &server.url(), "--board=quick", "--name=漢字の名前がとても長い人です"],
    );
    terminal.shows("press b to add a bot").await;
    terminal.press("?");
    terminal.shows("ask for a rematch").await;
    terminal.press("b");
    terminal.shows("Press s to start").await;
    terminal.press("s");
    terminal.shows("Your turn").await;
    terminal.shows("… you").await;
    terminal.press("a");
    terminal.shows("Matches your receipt").await;
}
