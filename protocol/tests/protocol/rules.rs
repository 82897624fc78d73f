//! The cases of `vectors/rules.json` and `vectors/refused.json`.

use std::collections::BTreeSet;
use std::error::Error;

use ladders_protocol::{Course, Game, ScriptedDice};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const RULES: &str = include_str!("../../vectors/rules.json");
const REFUSED: &str = include_str!("../../vectors/refused.json");

fn cases(file: &str) -> Vec<Value> {
    serde_json::from_str(file).unwrap()
}

fn field<T: DeserializeOwned>(case: &Value, key: &str) -> serde_json::Result<T> {
    T::deserialize(&case[key])
}

fn start(case: &Value, faces: Vec<u32>) -> Result<Game, Box<dyn Error>> {
    let course = Course::new(field(case, "board")?, field(case, "rules")?)?;
    Ok(Game::new(course, field(case, "players")?, field(case, "first")?, ScriptedDice::new(faces))?)
}

#[test]
fn every_worked_game_is_played_as_written() {
    for case in cases(RULES) {
        let (name, play) = (&case["name"], case["play"].as_array().unwrap());
        let faces = play.iter().filter_map(|item| field::<Vec<u32>>(item, "dice").ok()).flatten().collect();
        let mut game = start(&case, faces).unwrap_or_else(|error| panic!("{name}: {error}"));
        for item in play {
            match field(item, "resign") {
                Ok(seat) => assert!(game.resign(seat), "{name}"),
                Err(_) => assert_eq!(json!(game.throw()), *item, "{name}"),
            }
        }
        let end = game.position();
        assert_eq!(json!(end.cells().collect::<Vec<_>>()), case["positions"], "{name}");
        assert_eq!(json!(end.thrower()), case["next"], "{name}");
        assert_eq!(json!(end.ending()), case["ending"], "{name}");
        assert_eq!(json!(end.ranking()), case["ranking"], "{name}");
        assert_eq!(json!(end.winner()), case["winner"], "{name}");
    }
}

#[test]
fn the_worked_games_use_every_rule_and_every_step() {
    let schema = crate::schema::document();
    let keys = |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let used: BTreeSet<_> = cases(RULES).iter().flat_map(|case| keys(&case["rules"])).collect();
    assert_eq!(used, keys(&schema["$defs"]["Rules"]["properties"]));
    for step in schema["$defs"]["Step"]["oneOf"].as_array().unwrap() {
        let kind = step["properties"]["kind"]["const"].as_str().unwrap();
        assert!(RULES.contains(&format!(r#""kind": "{kind}""#)), "no case has the step {kind}");
    }
}

#[test]
fn a_table_that_makes_no_game_is_refused_with_its_cause() {
    for case in cases(REFUSED) {
        let name = &case["name"];
        let Err(error) = start(&case, Vec::new()) else { panic!("{name} was accepted") };
        assert!(error.to_string().contains(case["says"].as_str().unwrap()), "{name}: {error}");
    }
}
