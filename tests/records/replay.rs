//! `ladders replay`.

use serde_json::json;

use crate::command::ladders;
use crate::signing::{Shuffle, play_out, throw_times};

#[test]
fn every_move_and_resignation_is_told_in_order() {
    let record = Shuffle::quick(json!({}), 1).record(|game| {
        throw_times(game, 2);
        assert!(game.resign(1));
        play_out(game);
    });
    let shown = ladders(&["replay", "-"], record.to_string()).output();
    let mut lines: Vec<_> = shown.lines().map(str::trim).collect();
    let name = |seat: &serde_json::Value| {
        record["header"]["players"][seat.as_u64().unwrap() as usize].as_str().unwrap()
    };

    assert_eq!(lines.remove(3), "Bo resigns.");
    assert_eq!(lines.remove(0), "Ana, Bo and Zoë 🐍 on 30 cells.");
    assert_eq!(lines.pop().unwrap(), format!("{} wins.", name(&record["ranking"][0])));
    let moves = record["moves"].as_array().unwrap();
    assert_eq!(lines.len(), moves.len());
    for (line, played) in lines.iter().zip(moves) {
        let opening = format!("{}  {} throws {}: ", played["turn"], name(&played["seat"]), played["dice"][0]);
        assert!(line.starts_with(&opening), "{line}");
    }
}

#[test]
fn a_wrong_record_is_not_shown() {
    let mut record = Shuffle::quick(json!({}), 1).record(play_out);
    record["moves"][4]["to"] = json!(0);
    ladders(&["replay", "-"], record.to_string()).assert_failed(1, "turn 5");
}
