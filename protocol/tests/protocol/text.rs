//! Names and chat.

use ladders_protocol::text::{MAX_NAME, TextError, clean, printable, told_apart};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

#[test]
fn names_in_any_script_are_kept() {
    for name in ["Zoë", "李小龙", "محمد", "क्षि", "می\u{200c}خواهم", "👩🏽‍❤️‍💋‍👨🏿", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "<b>O'Neil</b>"]
    {
        assert_eq!(clean(name, MAX_NAME).as_deref(), Ok(name));
    }
}

#[test]
fn what_commands_a_terminal_or_hides_is_removed() {
    for (typed, shown) in [
        ("A\u{1b}[2Jna\u{7}", "A[2Jna"),
        ("\u{202e}anA\u{2069}", "anA"),
        ("A\u{200b}n\u{ad}a\u{17b4}\u{1d173}", "Ana"),
        (" Ana\t\r\n\u{a0}Bo ", "Ana Bo"),
        ("Ana \u{200d} Bo \u{fe0f}", "Ana Bo"),
        ("Zoe\u{200b}\u{308}", "Zoë"),
    ] {
        assert_eq!(clean(typed, MAX_NAME).as_deref(), Ok(shown));
    }
}

#[test]
fn a_name_that_shows_nothing_is_refused() {
    for name in ["", "  ", "\u{3164}", "\u{200d} \u{fe0f}", "\u{2800}\u{0}", "\u{e0041}"] {
        assert_eq!(clean(name, MAX_NAME), Err(TextError::Empty), "{name:?}");
    }
}

#[test]
fn length_is_counted_as_a_reader_would() {
    assert!(clean(&"👨‍👩‍👧".repeat(24), MAX_NAME).is_ok());
    assert_eq!(clean(&"a".repeat(25), MAX_NAME), Err(TextError::TooLong(24)));
    assert_eq!(clean(&format!("x{}", "\u{301}".repeat(500)), MAX_NAME).unwrap().chars().count(), 12);
}

#[test]
fn names_that_read_the_same_get_a_number() {
    assert_eq!(told_apart("Ana", ["Bo"]), "Ana");
    assert_eq!(told_apart("ana", ["Ana", "ANA 2"]), "ana 3");
    assert_eq!(told_apart("Ａna\u{200d}", ["Ana"]), "Ａna\u{200d} 2");
    let longest = "x".repeat(MAX_NAME);
    assert_eq!(told_apart(&longest, [longest.as_str()]), format!("{} 2", &longest[2..]));
}

#[test]
fn printable_text_keeps_a_mark_where_a_command_was() {
    assert_eq!(printable("a\u{1b}[0m\n\u{202e}🐍"), "a\u{fffd}[0m\u{fffd}\u{fffd}🐍");
}

#[test]
fn cleaned_text_is_printable_and_stays_as_it_is_when_cleaned_again() {
    let awkward =
        prop::sample::select(&[' ', 'e', '\u{301}', '\u{200d}', '\u{200b}', '\n', '\u{202e}', '🐍'][..]);
    let texts = prop::collection::vec(prop_oneof![3 => awkward, 1 => any::<char>()], 0..30);
    let holds = |typed: Vec<char>| {
        if let Ok(cleaned) = clean(&String::from_iter(typed), MAX_NAME) {
            prop_assert_eq!(&printable(&cleaned), &cleaned);
            prop_assert_eq!(clean(&cleaned, MAX_NAME), Ok(cleaned));
        }
        Ok(())
    };
    TestRunner::deterministic().run(&texts, holds).unwrap();
}
