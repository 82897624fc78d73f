//! How deep a JSON text is, found without parsing it.

pub(super) fn is_deeper_than(depth: usize, json: &str) -> bool {
    // Too short to open and close that many, as every `roll` is.
    if json.len() <= 2 * depth {
        return false;
    }
    let (mut open, mut in_string, mut bytes) = (0_usize, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if open == depth => return true,
            (b'[' | b'{', false) => open += 1,
            (b']' | b'}', false) => open = open.saturating_sub(1),
            _ => {}
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_deeper_than;

    #[test]
    fn only_brackets_outside_strings_count() {
        assert!(is_deeper_than(2, r#"{"a":[[]]}"#));
        assert!(is_deeper_than(2, r#"{"a\\":[[]]}"#));
        assert!(!is_deeper_than(2, r#"{"a":[],"b":[],"c":"\"[[[["}"#));
    }
}
