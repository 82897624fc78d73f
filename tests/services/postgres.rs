//! A PostgreSQL cluster of the test's own.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::process::{Process, find, run};
use super::{Certificates, PASSWORD, Security, USER};

/// PostgreSQL refuses to run as root.
pub(super) const NOBODY: u32 = 65534;

const READY: &str = "ready to accept connections";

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
        let postgres = Self { process: setup.launch(None, READY), setup };
        postgres.sql("postgres", &format!("CREATE ROLE {USER} LOGIN PASSWORD '{PASSWORD}'"));
        postgres.create_database("ladders");
        Some(postgres)
    }

    /// Starts a streaming standby of this server, which must not use TLS.
    pub fn standby(&self) -> Self {
        let setup = self.copy_files(&["-R"]);
        Self { process: setup.launch(None, "ready to accept read-only connections"), setup }
    }

    /// Starts a server on a copy of this one's files, as if from a snapshot of its disk.
    pub fn snapshot(&self) -> Self {
        let setup = self.copy_files(&[]);
        Self { process: setup.launch(None, READY), setup }
    }

    fn copy_files(&self, flags: &[&str]) -> Setup {
        let Setup { as_nobody, password, .. } = self.setup;
        let (programs, folder) = (self.setup.programs.clone(), TempDir::new().unwrap());
        let setup = Setup { programs, as_nobody, password, certificates: None, folder };
        setup.hand_over_files();
        let mut copy = setup.command("pg_basebackup");
        copy.args(["-D", "data", "--no-sync", "--checkpoint=fast", "-U", "postgres"]).args(flags);
        run(copy.args(["-p", &self.port().to_string(), "-h"]).arg(self.setup.folder.path()));
        setup
    }

    /// Restarts it with this certificate and key.
    pub fn use_certificate(&mut self, certificate: &Path, key: &Path) {
        let own = self.certificates().unwrap();
        fs::write(&own.certificate, fs::read(certificate).unwrap()).unwrap();
        fs::write(&own.key, fs::read(key).unwrap()).unwrap();
        self.restart();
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

    /// Writes a dump of the database `ladders` that replaces its schema, in one transaction.
    pub fn dump(&self, to: &Path) {
        let dump = run(self.setup.command("pg_dump").args(["--clean", "--schema=ladders", &self.url()]));
        fs::write(to, format!("BEGIN;\n{dump}\nCOMMIT;\n")).unwrap();
    }

    /// The same, without what depends on this machine's version of `pg_dump`.
    pub fn dump_for_an_empty_database(&self, to: &Path) {
        let flags = ["--schema=ladders", "--no-owner", "--no-privileges", &self.url()];
        let dump = run(self.setup.command("pg_dump").args(flags));
        let is_kept = |line: &&str| {
            !(line.is_empty()
                || line.starts_with("--")
                || line.starts_with("\\restrict")
                || line.starts_with("\\unrestrict"))
        };
        fs::write(to, String::from_iter(dump.lines().filter(is_kept).flat_map(|line| [line, "\n"]))).unwrap();
    }

    /// Runs the output of `pg_dump` in the database `ladders`, as its owner.
    pub fn restore(&self, dump: &Path) {
        let mut psql = self.setup.command("psql");
        run(psql.args(["-Xq", "-v", "ON_ERROR_STOP=1", &self.url()]).stdin(fs::File::open(dump).unwrap()));
    }

    /// Stops it without a checkpoint, so that the next start recovers as after a crash.
    pub fn stop(&mut self) {
        self.process.end("QUIT");
    }

    /// Stops it if it is running, and starts it on the same port with the same data.
    pub fn restart(&mut self) {
        self.stop();
        self.process = self.setup.launch(Some(self.port()), READY);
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

    fn hand_over_files(&self) {
        if self.as_nobody {
            let files = fs::read_dir(&self.folder).unwrap().map(|file| file.unwrap().path());
            for path in files.chain([self.folder.path().into()]) {
                chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
        }
    }

    fn initialise(&self) {
        self.hand_over_files();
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
        let access =
            format!("local all,replication all trust\n{by_certificate}{kind} all all 127.0.0.0/8 {method}\n");
        fs::write(self.folder.path().join("data/pg_hba.conf"), access).unwrap();
    }

    fn launch(&self, port: Option<u16>, ready: &str) -> Process {
        let mut process = Process::start(port, &self.folder.path().join("log"), ready, |port| {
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
        });
        // Unlike KILL, this lets PostgreSQL end its children and free its shared memory.
        process.last_signal = "QUIT";
        process
    }
}
