//! The words and numbers of a line of free text.

use super::number::whole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Word(&'a str),
    Number(&'a str),
}

/// Everything else separates them. A dash is a sign only at the start of a number: `17-4` is a pair.
pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let start = at;
        at += first.len_utf8();
        let is_sign =
            first == '-' && is_digit(at) && (start == 0 || b" \t,;:=([|\"".contains(&bytes[start - 1]));
        if first.is_ascii_digit() || is_sign {
            while is_digit(at) || (bytes.get(at) == Some(&b'.') && is_digit(at + 1)) {
                at += 1;
            }
            if matches!(bytes[at..], [b'e' | b'E', b'+', ..]) && is_digit(at + 2) {
                at += 2 + bytes[at + 2..].iter().take_while(|byte| byte.is_ascii_digit()).count();
            }
            tokens.push(Token::Number(&text[start..at]));
        } else if first.is_alphabetic() {
            at = text[at..].find(|c: char| !c.is_alphabetic()).map_or(text.len(), |length| at + length);
            tokens.push(Token::Word(&text[start..at]));
        }
    }
    tokens
}

pub(super) fn numbers_in(tokens: &[Token]) -> Vec<Result<i64, String>> {
    let number = |token: &Token| if let Token::Number(text) = token { Some(whole(text)) } else { None };
    tokens.iter().filter_map(number).collect()
}

pub(super) fn words_in<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    tokens.iter().filter_map(|token| if let Token::Word(word) = token { Some(*word) } else { None }).collect()
}
