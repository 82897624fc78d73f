//! Any bytes are read without a panic, and give a board or say why not.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reading = ladders::boardfile::read(bytes);
    assert!(reading.board.is_some() || !reading.problems.is_empty());
});
