//! Which web pages may use this server.

use axum::extract::Request;
use axum::http::{HeaderMap, HeaderValue, header};
use url::{Position, Url};

/// The origins that the operator has allowed, besides the server's own.
pub(crate) struct Origins {
    public: Option<String>,
    allowed: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// The server's own page, or a program that is no browser.
    Own,
    Allowed(HeaderValue),
    Foreign(HeaderValue),
}

impl Origins {
    pub(crate) fn parse(written: &[String], public_url: Option<&Url>) -> Result<Self, String> {
        let parse = |text: &String| match Url::parse(text) {
            _ if text == "*" => Ok(text.clone()),
            Ok(url) if is_an_origin(&url) => Ok(url[..Position::AfterPort].to_owned()),
            _ => Err(format!(
                "allow_origins takes * or origins, such as https://example.org, and not {text:?}"
            )),
        };
        let allowed = written.iter().map(parse).collect::<Result<_, _>>()?;
        Ok(Self { public: public_url.map(|url| url.origin().ascii_serialization()), allowed })
    }

    /// Who may put the page in a frame, as a content security policy lists them.
    pub(crate) fn frame_ancestors(&self) -> String {
        self.allowed.iter().fold("'self'".into(), |list, origin| format!("{list} {origin}"))
    }

    pub(super) fn of(&self, request: &Request) -> Origin {
        let Some(origin) = request.headers().get(header::ORIGIN) else { return Origin::Own };
        let text = origin.to_str().unwrap_or_default();
        if self.allowed.iter().any(|allowed| allowed == "*" || allowed == text) {
            Origin::Allowed(origin.clone())
        } else if self.public.as_deref() == Some(text) || is_addressed_to(text, request) {
            Origin::Own
        } else {
            Origin::Foreign(origin.clone())
        }
    }

    /// Adds what a browser needs before it shows an answer to a page from `origin`.
    pub(super) fn mark(&self, origin: Origin, response: &mut HeaderMap) {
        if !self.allowed.is_empty() {
            response.append(header::VARY, HeaderValue::from_static("origin"));
        }
        if let Origin::Allowed(origin) = origin {
            response.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            response.insert(header::ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("retry-after"));
        }
    }
}

fn is_an_origin(url: &Url) -> bool {
    let host = url.host_str().is_some_and(|host| !host.contains('*'));
    host && url.username().is_empty() && matches!(&url[Position::BeforePath..], "" | "/")
}

/// Whether the request was sent to the page's own host. A tunnel may have moved that to
/// `X-Forwarded-Host`, which needs no trusted proxy: a foreign page cannot make a browser send it.
fn is_addressed_to(origin: &str, request: &Request) -> bool {
    let Some((scheme, authority)) = origin.split_once("://") else { return false };
    let default_port = if scheme == "https" { ":443" } else { ":80" };
    let named = ["host", "x-forwarded-host"].map(|name| request.headers().get(name)?.to_str().ok());
    let hosts =
        named.into_iter().flatten().chain(request.uri().authority().map(|authority| authority.as_str()));
    hosts
        .flat_map(|hosts| hosts.split(',').map(str::trim))
        .any(|host| host.strip_suffix(default_port).unwrap_or(host).eq_ignore_ascii_case(authority))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_origin_is_the_servers_own_only_with_the_same_host_and_port() {
        let origins = Origins::parse(&[], Some(&"https://public.example/games/".parse().unwrap())).unwrap();
        for (origin, host, own) in [
            ("http://192.168.1.20:8080", "192.168.1.20:8080", true),
            ("https://a.example", "A.example:443", true),
            ("http://[::1]:8080", "[::1]:8080", true),
            ("https://public.example", "127.0.0.1:8080", true),
            ("http://public.example", "127.0.0.1:8080", false),
            ("http://localhost:3000", "localhost:8080", false),
            ("https://a.example.evil.example", "a.example", false),
            ("null", "null", false),
        ] {
            let request = Request::builder().header("origin", origin).header("host", host);
            assert_eq!(
                origins.of(&request.body(().into()).unwrap()) == Origin::Own,
                own,
                "{origin} to {host}"
            );
        }
    }
}
