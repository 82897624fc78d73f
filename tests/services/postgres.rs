//! A PostgreSQL cluster of the test's own.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use super::process::{Process, find, run};
use super::{Certificates, PASSWORD, Security, USER};

/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65534;

/// A running PostgreSQL server. [`USER`] is no superuser, and owns the database `ladders`.
pub struct Postgres {
    process: Process,
    setup: Setup,
}

struct Setup {
    programs: PathBuf,
    as_nobody: bool,
    password: bool,
    certificates: Option<Certificates>,
    folder: TempDir,
}

impl Postgres {
    /// Starts one, and waits until it takes clients.
    pub fn start(security: Security) -> Option<Self> {
        let debian = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let initdb = find("initdb", debian.map(|version| version.path().join("bin")))?;
        let folder = TempDir::new().unwrap();
        let setup = Setup {
            programs: initdb.canonicalize().unwrap().parent().unwrap().into(),
            as_nobody: folder.path().metadata().unwrap().uid() == 0,
            password: security.password,
            certificates: security.tls.then(|| Certificates::create(folder.path())),
            folder,
        };
        setup.initialise();
        let postgres = Self { process: setup.launch(None), setup };
        postgres.sql("postgres", &format!("CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'"));
        postgres.create_database("ladders");
        Some(postgres)
    }

    /// Its port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.process.port
    }

    /// The URL of the database `ladders`, with the credentials and the TLS options that it wants.
    pub fn url(&self) -> String {
        self.url_of("ladders")
    }

    /// Makes one more empty database, and gives its URL.
    pub fn create_database(&self, name: &str) -> String {
        self.sql("postgres", &format!("CREATE DATABASE {name} OWNER {USER}"));
        self.url_of(name)
    }

    fn url_of(&self, database: &str) -> String {
        let password = if self.setup.password { format!(":{PASSWORD}") } else { String::new() };
        let tls = self
            .certificates()
            .map(|files| format!("?sslmode=verify-full&sslrootcert={}", files.root.display()));
        format!("postgres://{USER}{password}@127.0.0.1:{}/{database}{}", self.port(), tls.unwrap_or_default())
    }

    /// Its certificates, if it uses TLS.
    pub fn certificates(&self) -> Option<&Certificates> {
        self.setup.certificates.as_ref()
    }

    /// Runs SQL as the superuser, and gives the rows as `psql` prints them, without headings.
    pub fn sql(&self, database: &str, sql: &str) -> String {
        let mut psql = self.setup.command("psql");
        psql.args(["-XAtq", "-U", "postgres", "-p", &self.port().to_string(), "-d", database, "-c", sql]);
        run(psql.arg("-h").arg(self.setup.folder.path()))
    }

    /// Stops it without a checkpoint, so that the next start recovers as after a crash.
    pub fn stop(&mut self) {
        self.process.end("QUIT");
    }

    /// Stops it if it is running, and starts it on the same port with the same data.
    pub fn restart(&mut self) {
        self.stop();
        self.process = self.setup.launch(Some(self.port()));
    }
}

impl Setup {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(&self.folder).env_clear().env("LC_ALL", "C");
        if self.as_nobody {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    fn initialise(&self) {
        if self.as_nobody {
            let files = fs::read_dir(&self.folder).unwrap().map(|file| file.unwrap().path());
            for path in files.chain([self.folder.path().into()]) {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
        run(self.command("initdb").args([
            "-D",
            "data",
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--no-sync",
        ]));
        let kind = if self.certificates.is_some() { "hostssl" } else { "host" };
        let method = if self.password { "scram-sha-256" } else { "trust" };
        // With TLS, a database named `by_certificate` asks for a client certificate instead.
        let by_certificate =
            if self.certificates.is_some() { "hostssl by_certificate all all cert\n" } else { "" };
        let access = format!("local all all trust\n{by_certificate}{kind} all all 127.0.0.0/8 {method}\n");
        fs::write(self.folder.path().join("data/pg_hba.conf"), access).unwrap();
    }

    fn launch(&self, port: Option<u16>) -> Process {
        Process::start(port, &self.folder.path().join("log"), "ready to accept connections", |port| {
            let mut command = self.command("postgres");
            command
                .args(["-D", "data", "-h", "127.0.0.1", "-p", &port.to_string(), "-k"])
                .arg(self.folder.path());
            // Tests stop the server, never the machine, so the page cache is durable enough.
            command.args(["--fsync=off", "--shared_buffers=32MB", "--max_connections=200"]);
            if let Some(Certificates { root, certificate, key }) = &self.certificates {
                let files = [("ca", root), ("cert", certificate), ("key", key)];
                command
                    .arg("--ssl=on")
                    .args(files.map(|(kind, file)| format!("--ssl_{kind}_file={}", file.display())));
            }
            command
        })
    }
}
