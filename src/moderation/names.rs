//! When two names are the same.

use ladders_protocol::text::{MAX_NAME, clean};
use ladders_protocol::wire::{Code, Refusal};
use unicode_normalization::UnicodeNormalization as _;

use crate::room::{MAX_ENTRANTS, Person, RoomDetails};

/// `text` without regard to letter case, Unicode form, width, the kind of apostrophe, or invisible marks.
pub(super) fn folded(text: &str) -> String {
    let is_joiner = |c: char| matches!(c, '\u{34f}' | '\u{200c}' | '\u{200d}');
    let is_selector_or_tag =
        |c: char| matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e01ef}');
    let shown = text.nfkc().filter(|&c| !is_joiner(c) && !is_selector_or_tag(c));
    // By way of upper case, so that ß meets SS, and ς meets σ.
    let lower = shown.flat_map(char::to_lowercase).flat_map(char::to_uppercase).flat_map(char::to_lowercase);
    lower.nfkc().collect::<String>().replace("i\u{307}", "i").replace(['‘', '’', 'ʼ'], "'")
}

/// A name that the operator has typed.
#[derive(Clone)]
pub(crate) struct SoughtName(String);

impl SoughtName {
    pub(crate) fn new(typed: &str) -> Result<Self, Refusal> {
        // Folding can lengthen a name, and so can whoever types it in capitals.
        let cleaned = clean(typed, 3 * MAX_NAME);
        let cleaned = cleaned.map_err(|error| Refusal::new(Code::InvalidName, format!("A name {error}.")))?;
        Ok(Self(folded(&cleaned)))
    }

    /// Whether it is `name`, or became that when a room numbered it: "Ana 2", cut short if need be.
    pub(super) fn matches(&self, name: &str) -> bool {
        let numbered = |(stem, number): (&str, &str)| {
            let was_cut = name.chars().count() >= MAX_NAME - 1 && self.0.starts_with(stem);
            number.parse().is_ok_and(|number| (2..=MAX_ENTRANTS).contains(&number))
                && (stem == self.0 || was_cut)
        };
        let name = folded(name);
        name == self.0 || name.rsplit_once(' ').is_some_and(numbered)
    }

    /// Whether `text` has it as a word.
    pub(crate) fn is_mentioned_in(&self, text: &str) -> bool {
        let (text, is_letter) = (folded(text), |c: char| c.is_lowercase());
        let mut places = text.match_indices(&self.0);
        places.any(|(at, name)| {
            !text[..at].ends_with(is_letter) && !text[at + name.len()..].starts_with(is_letter)
        })
    }

    /// Also if `text` has only a part of it, or gives it an ending: "Priyas Geburtstag" for "Priya Nair".
    pub(crate) fn may_be_meant_in(&self, text: &str) -> bool {
        let folded = folded(text);
        self.is_mentioned_in(text)
            || self.0.split([' ', '-']).any(|word| word.chars().count() >= 3 && folded.contains(word))
    }
}

/// The one person in a room who has this id or this name.
pub(crate) fn person_called<'a>(room: &'a RoomDetails, who: &str) -> Result<&'a Person, Refusal> {
    if let Some(person) = room.people.iter().find(|person| *person.id == *who) {
        return Ok(person);
    }
    let sought = folded(who);
    let named = room.people.iter().filter(|person| person.names.iter().any(|name| folded(name) == sought));
    // Otherwise, leaving and joining again would make a name ambiguous.
    let all_have_left = named.clone().all(Person::has_left);
    let mut named = named.filter(|person| all_have_left || !person.has_left());
    match (named.next(), named.next()) {
        (Some(person), None) => Ok(person),
        (Some(_), Some(_)) => {
            Err(Refusal::new(Code::BadMessage, "Several people here have this name. Give an id."))
        }
        _ => Err(Refusal::new(Code::NotFound, "Nobody in this room has this name or id.")),
    }
}

#[cfg(test)]
mod tests {
    use ladders_protocol::text::told_apart;

    use super::*;

    #[test]
    fn a_name_matches_in_any_case_and_form_and_as_a_room_numbered_it() {
        let long = "Maximiliana Wolkenkratze";
        let same = [
            (" zoe\u{308} ", "Zoë"),
            ("STRAUSS", "Strauß"),
            ("ΟΔΥΣΣΕΑΣ", "Οδυσσεας"),
            ("ipek", "İpek"),
            ("Ana", "Ａｎａ"),
            ("O'Neill", "O’Neill"),
            ("Ana", "A\u{180b}n\u{e0061}a\u{e0100}"),
            ("Ana", "Ana 2"),
            ("Ana", "Ana 1024"),
            (long, &told_apart(long, [long])),
        ];
        for (typed, name) in same {
            assert!(SoughtName::new(typed).unwrap().matches(name), "{typed} is {name}");
        }
        for (typed, name) in
            [("Ana", "Anabel"), ("Ana", "Ana B"), ("Ana", "Ana 2015"), ("Zoe", "Zoë"), ("Ana 2", "Ana")]
        {
            assert!(!SoughtName::new(typed).unwrap().matches(name), "{typed} is not {name}");
        }
    }

    #[test]
    fn a_mention_is_a_whole_word() {
        let name = SoughtName::new("Al").unwrap();
        assert_eq!(
            ["I saw AL's cat", "always", "pal"].map(|text| name.is_mentioned_in(text)),
            [true, false, false]
        );
    }
}
