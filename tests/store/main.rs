//! Storage as an operator meets it, through the real binary. The stores' own tests are in `src/store/tests`.
#![cfg(unix)]

#[path = "../harness/mod.rs"]
pub mod harness;
#[path = "../services/mod.rs"]
pub mod services;

mod backup;
mod full_disk;
mod launchers;
mod postgres;

use tokio::process::Command;

/// Runs a command that ends by itself. Gives its stdout if it succeeds, and its stderr if it exits with 2.
async fn ladders(arguments: &[&str]) -> Result<String, String> {
    let run = Command::new(harness::BINARY)
        .args(arguments)
        .env_remove("LADDERS_DATABASE")
        .kill_on_drop(true)
        .output();
    let output = tokio::time::timeout(harness::PATIENCE, run).await.unwrap().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn text(path: &std::path::Path) -> &str {
    path.to_str().unwrap()
}
