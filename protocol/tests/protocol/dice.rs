//! The fair dice.

use ladders_protocol::{Board, Course, Dice, DiceRule, Rules, SealedHeader, Secret, SeededDice};
use serde::Deserialize;
use serde_json::{Value, json};

fn vector() -> Value {
    serde_json::from_str(include_str!("../../vectors/dice.json")).unwrap()
}

fn dice() -> SeededDice {
    SeededDice::new(Secret::deserialize(&vector()["key"]).unwrap())
}

fn faces(dice: &mut SeededDice, seat: usize, rule: &DiceRule, throws: usize) -> Vec<u32> {
    (0..throws).flat_map(|_| dice.throw(seat, rule)).collect()
}

#[test]
fn the_known_header_gives_the_known_receipt_and_key() {
    let vector = vector();
    let header = SealedHeader::deserialize(&vector["header"]).unwrap();
    let seed = Secret::deserialize(&vector["seed"]).unwrap();
    let secrets = Vec::<Option<Secret>>::deserialize(&vector["secrets"]).unwrap();
    assert_eq!(header.canonical(), vector["canonical_header"]);
    assert_eq!(json!(header.receipt()), vector["receipt"]);
    assert_eq!(json!(header.dice_key(&seed, &secrets)), vector["key"]);
    assert_eq!(header.server_commitment, seed.commitment());
    assert_eq!(header.board, Board::classic());
    assert_eq!((*header).clone().seal(), header, "sealing it here gives the same bytes");
}

#[test]
fn each_seat_throws_the_known_faces_whoever_threw_before() {
    let mut dice = dice();
    for seat in [2, 0, 1] {
        let thrown = faces(&mut dice, seat, &DiceRule::default(), 20);
        assert_eq!(json!(thrown), vector()["plain_die_by_seat"][seat]);
    }
}

#[test]
fn several_dice_are_drawn_one_after_another() {
    assert_eq!(json!(faces(&mut dice(), 1, &DiceRule::plain(5, 6), 4)), vector()["plain_die_by_seat"][1]);
}

#[test]
fn weighted_dice_throw_the_known_faces() {
    for case in vector()["other_dice_from_the_same_key_seat_0"].as_array().unwrap() {
        let list = |key: &str| Vec::deserialize(&case[key]).unwrap();
        let rule = DiceRule::custom(1, list("faces"), Some(list("weights")));
        assert_eq!(faces(&mut dice(), 0, &rule, 20), list("throws"));
    }
}

#[test]
fn two_dice_have_their_textbook_chances() {
    let rules: Rules = serde_json::from_str(r#"{"dice": {"count": 2}, "again_on_doubles": true}"#).unwrap();
    let throws = Course::new(Board::classic(), rules).unwrap().throws();
    let in_36 = |chosen: &dyn Fn(u32, bool) -> bool| {
        let chances = throws.iter().filter(|(throw, _)| chosen(throw.sum, throw.again));
        (chances.map(|(_, chance)| chance).sum::<f64>() * 36e6).round() / 1e6
    };
    assert_eq!(in_36(&|_, _| true), 36.0);
    assert_eq!(in_36(&|sum, _| sum == 7), 6.0);
    assert_eq!(in_36(&|_, again| again), 6.0);
    assert_eq!(in_36(&|sum, again| sum == 8 && !again), 4.0);
}

#[test]
fn debug_output_shows_no_secret() {
    let shuffle = crate::signing::Shuffle::quick(json!({}), 1);
    let key = shuffle.header.dice_key(&shuffle.seed, &shuffle.secrets);
    let game = shuffle.header.deal(&shuffle.seed, &shuffle.secrets).unwrap();
    let shown = format!("{shuffle:?} {game:?} {:?}", SeededDice::new(key));
    for secret in [shuffle.seed, shuffle.secrets[0].unwrap(), key] {
        assert!(!shown.contains(&secret.expose_hex()) && !shown.contains(&format!("{:?}", secret.expose())));
    }
}
