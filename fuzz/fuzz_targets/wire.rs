//! Any text is read without a panic by both ends, and what is read can be used.
#![no_main]

use ladders::protocol::text::{MAX_NAME, clean};
use ladders::protocol::wire::{Request, ServerMessage, State};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(request) = Request::parse(text) {
        assert!(Request::parse(&request.to_json()).is_ok());
    }
    if let Ok(name) = clean(text, MAX_NAME) {
        assert!(!name.contains(char::is_control));
    }
    let mut state = State::default();
    for line in text.lines() {
        if let Ok(ServerMessage::Event(numbered)) = ServerMessage::parse(line) {
            state.apply(&numbered.event);
        }
    }
});
