//! Runs the real binary.

use std::io::{Seek as _, Write as _};
use std::process::Command;

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The standard output of a command that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn assert_failed(&self, status: i32, says: &str) {
        assert!(
            self.status == status && self.stdout.is_empty() && self.stderr.contains(says),
            "{says}: {self:?}"
        );
    }
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Outcome {
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(stdin.as_ref()).unwrap();
    input.rewind().unwrap();
    let output = command.stdin(input).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Outcome {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

pub fn ladders(arguments: &[&str], stdin: impl AsRef<[u8]>) -> Outcome {
    run(Command::new(env!("CARGO_BIN_EXE_ladders")).args(arguments), stdin)
}

/// A file that holds `contents`, and is deleted when dropped.
pub fn file(contents: impl AsRef<[u8]>) -> tempfile::TempPath {
    let mut file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    file.write_all(contents.as_ref()).unwrap();
    file.into_temp_path()
}
