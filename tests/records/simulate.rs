//! `ladders simulate`.

use std::process::{Command, Stdio};

use ladders_protocol::Board;
use serde_json::{Value, json};

use crate::command::{Outcome, file, ladders};
use crate::signing::{Shuffle, play_out};

/// The key of `protocol/vectors/dice.json`.
const KNOWN_KEY: &str = "cfa215366ba490c81bbc539de85fc252b8328a29a72d2cb9c5cc2615c8ba908c";

fn simulate(options: &[&str]) -> Outcome {
    ladders(&[&["simulate"], options].concat(), "")
}

#[test]
fn the_known_key_throws_the_known_dice() {
    let shown = simulate(&["--seed", KNOWN_KEY, "--names", "Ana,Bo"]).output();
    let opening = [
        "Ana and Bo on 100 cells.",
        "   1  Ana throws 5: 0 → 5.",
        "   2  Bo throws 1: 0 → 1, climbs a ladder to 38.",
        "   3  Ana throws 2: 5 → 7.",
        "   4  Bo throws 6: 38 → 44.",
    ];
    assert_eq!(shown.lines().take(5).collect::<Vec<_>>(), opening);

    let game: Value =
        serde_json::from_str(&simulate(&["--seed", KNOWN_KEY, "--players", "3", "--json"]).output()).unwrap();
    let third = json!({"turn": 3, "seat": 2, "dice": [6], "from": 0, "to": 6, "steps": [{"kind": "walked", "from": 0, "to": 6}]});
    assert_eq!((&game["moves"][2], &game["ending"]), (&third, &json!("won")));
    assert_eq!(game["moves"].as_array().unwrap().last().unwrap()["seat"], game["ranking"][0]);
}

#[test]
fn the_key_that_verify_prints_repeats_the_real_game() {
    let board = Board::builder().cells(40).ladder(2, 20).snake(33, 5).build().unwrap();
    let rules = r#"{"finish": "bounce", "again_on_six": true, "bump": true, "places": 2}"#;
    let shuffle = Shuffle::new(board.clone(), serde_json::from_str(rules).unwrap(), 3, 1, 5);
    let record = shuffle.record(play_out).to_string();
    let claims = ladders(&["verify", "-"], &record).output();
    let key = claims.lines().find_map(|line| line.strip_prefix("Dice key: ")).unwrap();

    let board = file(json!(board).to_string());
    let table = [
        "--board",
        board.to_str().unwrap(),
        "--rules",
        rules,
        "--first",
        "1",
        "--names",
        "Ana",
        "Bo",
        "Zoë 🐍",
    ];
    let again = simulate(&[&["--seed", key], &table[..]].concat()).output();
    assert_eq!(again, ladders(&["replay", "-"], &record).output());
}

#[test]
fn the_command_that_verify_prints_makes_the_same_moves() {
    let rules = serde_json::from_value(json!({"bump": true})).unwrap();
    let record = Shuffle::new(Board::named("quick").unwrap(), rules, 4, 2, 6).record(play_out);
    let claims = ladders(&["verify", "-"], record.to_string()).output();
    let command = claims.lines().find_map(|line| line.strip_prefix("Play it again: ladders ")).unwrap();
    let arguments: Vec<_> =
        command.split(' ').map(|word| word.trim_matches('\'')).chain(["--json"]).collect();
    let mut game: Value = serde_json::from_str(&ladders(&arguments, "").output()).unwrap();
    for played in game["moves"].as_array_mut().unwrap() {
        played.as_object_mut().unwrap().remove("steps");
    }
    assert_eq!(game["moves"], record["moves"]);
}

#[test]
fn without_a_seed_it_draws_one_and_says_which() {
    let (first, second) = (simulate(&[]), simulate(&[]));
    assert_ne!(first.stderr, second.stderr);
    let seed = first.stderr.split_whitespace().last().unwrap();
    assert_eq!(simulate(&["--seed", seed]).output(), first.stdout);
}

#[test]
fn what_makes_no_game_exits_with_2_and_its_cause() {
    for (options, says) in [
        (["--seed", "42"], "64 hex digits"),
        (["--players", "1"], "2 to 32 players"),
        (["--players", "99999999999"], "2 to 32 players"),
        (["--names", "Ana, "], "name 2"),
        (["--first", "2"], "seat 2"),
        (["--rules", r#"{"bounce": true}"#], "`bounce`"),
        (["--rules", r#"{"start": 1}"#], "start off the board"),
        (["--board", "clasic"], "clasic"),
    ] {
        simulate(&options).assert_failed(2, says);
    }
}

#[test]
fn a_reader_that_stops_early_is_no_failure() {
    let never_enters = r#"{"enter": "six", "dice": {"faces": [5, 6, 4], "weights": [4000000000, 1, 1]}}"#;
    for format in [&[][..], &["--json"]] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ladders"));
        command.args(["simulate", "--seed", KNOWN_KEY, "--rules", never_enters]).args(format);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
