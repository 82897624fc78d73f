//! The browser client, embedded in the binary.
