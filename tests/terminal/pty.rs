use std::io::{Read as _, Write as _};
use std::path::Path;
use std::process::Child;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use parking_lot::Mutex;
use pty_process::Size;
use pty_process::blocking::{Command, Pty};

use crate::harness::{BINARY, PATIENCE, eventually};

/// `ladders` in a pseudo-terminal of 80×24, and what a terminal would show of it.
pub struct Terminal {
    pty: Arc<Pty>,
    child: Child,
    parser: Arc<Mutex<vt100::Parser>>,
    reader: JoinHandle<()>,
}

fn extent(cells: u16) -> std::num::NonZeroU16 {
    cells.try_into().unwrap()
}

impl Terminal {
    pub fn run(folder: &Path, arguments: &[&str]) -> Self {
        Self::with_no_color("", folder, arguments)
    }

    pub fn with_no_color(no_color: &str, folder: &Path, arguments: &[&str]) -> Self {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(BINARY).args(arguments).env("LADDERS_FOLDER", folder);
        let child = command.env("TERM", "xterm-256color").env("NO_COLOR", no_color).spawn(pts).unwrap();
        let (pty, parser) =
            (Arc::new(pty), Arc::new(Mutex::new(vt100::Parser::new(extent(24), extent(80), 0))));
        let (source, sink) = (Arc::clone(&pty), Arc::clone(&parser));
        let reader = std::thread::spawn(move || {
            let mut bytes = [0; 1 << 14];
            while let Ok(length @ 1..) = (&*source).read(&mut bytes) {
                sink.lock().process(&bytes[..length]);
            }
        });
        Self { pty, child, parser, reader }
    }

    pub fn screen(&self) -> vt100::Screen {
        self.parser.lock().screen().clone()
    }

    pub fn text(&self) -> String {
        let screen = self.screen();
        screen.rows(0, screen.size().1.get()).collect::<Vec<_>>().join("\n")
    }

    /// Waits until `wanted` makes something of the screen's text.
    pub async fn until<T>(&self, what: &str, wanted: impl Fn(&str) -> Option<T>) -> T {
        let began = Instant::now();
        loop {
            let text = self.text();
            if let Some(found) = wanted(&text) {
                return found;
            }
            assert!(began.elapsed() < PATIENCE, "the screen never showed {what:?}:\n{text}");
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    }

    pub async fn shows(&self, wanted: &str) {
        self.until(wanted, |text| text.contains(wanted).then_some(())).await;
    }

    /// The invite link. The line below it is drawn later, so the link is whole by then.
    pub async fn invite(&self) -> String {
        self.shows("quit").await;
        self.until("an invite", |text| Some(text.split_once("Invite: ")?.1.split_whitespace().next()?.into()))
            .await
    }

    pub fn press(&self, keys: &str) {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.parser.lock().set_size(extent(rows), extent(columns));
        self.pty.resize(Size::new(rows, columns)).unwrap();
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// The exit status, once all the output has been read.
    pub async fn exit(&mut self) -> Option<i32> {
        let done = async || self.child.try_wait().unwrap().filter(|_| self.reader.is_finished());
        eventually("the client exits", done).await.code()
    }

    /// Whether the shell would get back its screen, its cursor, and typing that echoes.
    pub fn is_restored(&self) -> bool {
        let terminal = std::os::fd::AsFd::as_fd(&*self.pty).try_clone_to_owned().unwrap();
        let modes = std::process::Command::new("stty").arg("-a").stdin(terminal).output().unwrap().stdout;
        let echoes = String::from_utf8(modes).unwrap().split_whitespace().any(|mode| mode == "echo");
        let screen = self.screen();
        echoes && !screen.alternate_screen() && !screen.hide_cursor()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
