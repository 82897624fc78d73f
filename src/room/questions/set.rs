//! Checking a host's set, giving its flash cards options, and storing it.

use std::collections::{HashMap, HashSet};

use ladders_protocol::wire::{Code, Event, Refusal, Settings};
use ladders_protocol::{Question, Secret};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng as _;
use unicode_normalization::UnicodeNormalization as _;

use super::{Deck, Quiz, shuffle};
use crate::explanation::explain;
use crate::room::delivery::encode;
use crate::room::log::RoomLog;
use crate::store::{AttachmentChange, RoomId, Store, StoreError, StoreResult};

const BORROWED: usize = 3;

fn refusal(index: usize, why: impl std::fmt::Display) -> Refusal {
    Refusal::new(Code::InvalidQuestions, format!("Question {} cannot be used: {why}.", index + 1))
}

/// The limits of a set, and of each question alone.
pub(crate) fn check_questions(questions: &[Question]) -> Result<(), Refusal> {
    if questions.len() > Question::MAX_IN_A_SET {
        let message = format!("A set has at most 1,000 questions, and this one has {}.", questions.len());
        return Err(Refusal::new(Code::InvalidQuestions, message));
    }
    let mut all = questions.iter().enumerate();
    all.try_for_each(|(index, question)| question.check().map_err(|error| refusal(index, error)))
}

/// Checks a set, and turns each flash card into a question with one right option and some wrong ones.
pub(in crate::room) fn prepare(mut questions: Vec<Question>, key: Secret) -> Result<Vec<Question>, Refusal> {
    check_questions(&questions)?;
    if questions.iter().all(|question| !question.wrong.is_empty()) {
        return Ok(questions);
    }
    // Texts that read the same get the same number.
    let mut numbers = HashMap::new();
    let mut number = |text: &str| {
        let next = numbers.len();
        *numbers.entry(text.trim().nfc().collect::<String>().to_lowercase()).or_insert(next)
    };
    let texts: Vec<usize> = questions.iter().map(|question| number(&question.text)).collect();
    let (mut right_for, mut of_cards, mut of_others) = (HashSet::new(), Vec::new(), Vec::new());
    for (index, question) in questions.iter().enumerate() {
        right_for.extend(question.right.iter().map(|answer| (texts[index], number(answer))));
        let lenders = if question.wrong.is_empty() { &mut of_cards } else { &mut of_others };
        lenders.push((index, number(&question.right[0])));
    }
    let mut random = ChaCha8Rng::from_seed(*key.expose());
    for index in 0..questions.len() {
        if !questions[index].wrong.is_empty() {
            continue;
        }
        shuffle(&mut of_cards, &mut random);
        shuffle(&mut of_others, &mut random);
        let mut taken = HashSet::new();
        let lenders = of_cards.iter().chain(&of_others);
        let usable = lenders
            .filter(|&&(_, answer)| !right_for.contains(&(texts[index], answer)) && taken.insert(answer));
        let wrong: Vec<String> =
            usable.take(BORROWED).map(|&(lender, _)| questions[lender].right[0].clone()).collect();
        if wrong.is_empty() {
            return Err(refusal(index, "it has no wrong answers, and no other question has one to lend"));
        }
        questions[index].right.truncate(1);
        questions[index].wrong = wrong;
    }
    Ok(questions)
}

/// Takes a set that has been through [`prepare`]. It is stored with the event that this gives, if anything changes.
pub(in crate::room) fn replace_set(log: &mut RoomLog, questions: &[Question], key: Secret) -> Option<Event> {
    if questions.is_empty() && log.private().quiz.is_none() {
        return None;
    }
    log.change_private().quiz.get_or_insert_with(|| Quiz::new(key, None).into()).deck = Deck::new(key);
    log.unsaved.attachments = Some(Box::new(AttachmentChange {
        room: None,
        put: (0..).zip(questions.iter().map(encode)).collect(),
        delete: questions.len() as u64..Question::MAX_IN_A_SET as u64,
    }));
    let mut settings = log.state().settings.clone();
    settings.question_count = questions.len();
    Some(Event::Settings(settings.into()))
}

/// `None` if it is gone, or damaged.
pub(in crate::room) async fn read_question(
    store: &dyn Store,
    room: RoomId,
    index: u64,
) -> StoreResult<Option<Question>> {
    match store.attachments(room, index..index + 1, 1).await {
        Ok(found) => Ok(found.first().and_then(|(_, body)| serde_json::from_slice(body).ok())),
        Err(StoreError::Damaged(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

pub(in crate::room) fn check_has_questions(settings: &Settings) -> Result<(), Refusal> {
    if settings.rules.has_questions() && settings.question_count == 0 {
        let why = explain!("no_questions", "These rules ask questions, and there are none. Add a set first.");
        return Err(why.refusal(Code::InvalidRules));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn question(text: &str, right: &[&str], wrong: &[&str]) -> Question {
        let owned = |texts: &[&str]| texts.iter().map(ToString::to_string).collect();
        Question::new(text, owned(right), owned(wrong))
    }

    #[test]
    fn a_flash_card_borrows_from_cards_first_and_never_what_is_right_for_it() {
        let set = vec![
            question("bank", &["Ufer", "Böschung"], &[]),
            question("Bank ", &["Geldinstitut"], &[]),
            question("slope", &["bo\u{308}schung"], &[]),
            question("dog", &["Hund"], &[]),
            question("hound", &["HUND"], &[]),
            question("2 + 2", &["4"], &["5"]),
        ];
        for key in 0..20 {
            let prepared = prepare(set.clone(), [key; 32].into()).unwrap();
            let borrowed = |index: usize| prepared[index].wrong.join(" ").to_lowercase();
            assert_eq!(prepared[0].right, ["Ufer"]);
            assert_eq!(borrowed(0), "hund 4");
            assert_eq!(prepared[3].wrong.len(), 3);
            assert!(!borrowed(3).contains('4') && !borrowed(3).contains("hund"), "{}", borrowed(3));
            assert_eq!(prepared[5], set[5]);
        }
    }

    #[test]
    fn a_card_with_nothing_to_borrow_is_named() {
        let set = vec![question("2 + 2", &["4"], &["5"]), question("3 + 1", &["4"], &[])];
        assert!(prepare(set, [0; 32].into()).unwrap_err().message.starts_with("Question 2 cannot be used"));
    }
}
