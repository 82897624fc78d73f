//! A disk that a test can fill: a tmpfs in a mount namespace of the test's own.

use std::path::PathBuf;
use std::process::Command;

const FOLDER: &str = "LADDERS_SMALL_DISK";

/// Runs the calling test again where it has a disk of four megabytes, and fails if that run does.
/// That run gets the disk's folder. The first gets `None`, and has nothing left to do.
pub fn small_disk() -> Option<PathBuf> {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return Some(folder.into());
    }
    let folder = tempfile::tempdir().unwrap();
    let with_disk = || {
        let mount = format!("mount -t tmpfs -o size=4m tmpfs \"${FOLDER}\" && exec \"$@\"");
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", &mount, "sh"]).env(FOLDER, folder.path());
        command
    };
    if !with_disk().arg("true").output().is_ok_and(|output| output.status.success()) {
        return super::skip("unshare, and the right to mount a tmpfs with it");
    }
    let (suite, test) = (std::env::current_exe().unwrap(), std::thread::current());
    let run = with_disk().arg(suite).args(["--exact", test.name().unwrap()]).output().unwrap();
    let said = String::from_utf8_lossy(&run.stdout);
    assert!(said.contains(" 1 passed; 0 failed"), "{said}{}", String::from_utf8_lossy(&run.stderr));
    None
}
