//! Reads a `postgres://` URL. No error repeats any of it that could be a password.

use std::path::PathBuf;

use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use super::pool::describe;
use super::tls::{Tls, TlsOptions, Verify};

pub(super) struct Address {
    pub config: Config,
    pub tls: Tls,
}

impl Address {
    pub(super) fn parse(url: &str) -> Result<Self, String> {
        let Some(rest) = url.strip_prefix("postgres://").or_else(|| url.strip_prefix("postgresql://")) else {
            return Err("it must begin with postgres://".into());
        };
        // Otherwise a piece of the password would be taken for a host or a user, and be shown as one.
        if rest.rsplit_once('@').is_some_and(|(credentials, _)| credentials.contains(['@', '/', '?'])) {
            return Err("in a user name or password, write @ as %40, / as %2F and ? as %3F".into());
        }
        let (base, query) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut files, mut others) = (None, TlsOptions::default(), Vec::new());
        for pair in query.split('&') {
            let Some((key, value)) = url::form_urlencoded::parse(pair.as_bytes()).next() else { continue };
            match &*key {
                "sslmode" => mode = Some(value),
                "sslrootcert" => files.roots = Some(PathBuf::from(&*value)),
                "sslcert" => files.certificate = Some(PathBuf::from(&*value)),
                "sslkey" => files.key = Some(PathBuf::from(&*value)),
                _ => others.push(pair),
            }
        }
        let mut config: Config =
            format!("{base}?{}", others.join("&")).parse().map_err(|error| describe(&error))?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err("it names no host".into());
        }
        if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("ladders");
        }

        // As in libpq: naming a root certificate turns verification on, and the system's roots need the name checked.
        let system = files.roots.take_if(|roots| roots.as_os_str() == "system").is_some();
        let implied = if files.roots.is_some() { Verify::Issuer } else { Verify::Nothing };
        let (ssl_mode, verify) = match mode.as_deref() {
            Some("verify-full") => (SslMode::Require, Verify::IssuerAndName),
            None if system => (SslMode::Require, Verify::IssuerAndName),
            _ if system => return Err("sslrootcert=system needs sslmode=verify-full".into()),
            Some("disable") => (SslMode::Disable, Verify::Nothing),
            None | Some("allow" | "prefer") => (SslMode::Prefer, implied),
            Some("require") => (SslMode::Require, implied),
            Some("verify-ca") if files.roots.is_some() => (SslMode::Require, Verify::Issuer),
            Some("verify-ca") => return Err("sslmode=verify-ca needs sslrootcert=FILE".into()),
            Some(_) => return Err("sslmode is disable, prefer, require, verify-ca or verify-full".into()),
        };
        config.ssl_mode(ssl_mode);
        Ok(Self { config, tls: Tls::new(verify, &files)? })
    }
}

/// Host, port and database, without credentials.
impl std::fmt::Display for Address {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let host = match self.config.get_hosts().first() {
            Some(Host::Tcp(host)) => host.clone(),
            #[cfg(unix)]
            Some(Host::Unix(folder)) => folder.display().to_string(),
            None => self.config.get_hostaddrs().first().map(ToString::to_string).unwrap_or_default(),
        };
        let port = self.config.get_ports().first().unwrap_or(&5432);
        write!(f, "postgres://{host}:{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}
