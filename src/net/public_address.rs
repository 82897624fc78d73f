//! The server's address as its visitors know it, for the few links that must be absolute.

use axum::http::HeaderMap;
use url::Url;

use super::prefix::{Prefix, parse_public_url};

pub(crate) struct PublicAddress {
    /// The operator's word, which settles it.
    pub url: Option<Url>,
    pub prefix: Prefix,
    pub tls: bool,
}

impl PublicAddress {
    /// For a request that reached the routes under `mount`. It ends with a slash.
    ///
    /// The headers need no trusted proxy: whoever makes them up misleads only themselves.
    pub(super) fn root(&self, headers: &HeaderMap, mount: &str) -> Option<Url> {
        if self.url.is_some() {
            return self.url.clone();
        }
        // Of a list, the first is from the proxy that the visitor spoke to.
        let first = |name| {
            let value = headers.get(name)?.to_str().ok()?.split(',').next()?.trim();
            (!value.is_empty()).then_some(value)
        };
        let forwarded = |key: &str| {
            let mut pairs = first("forwarded")?.split(';').filter_map(|pair| pair.trim().split_once('='));
            pairs.find(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value.trim_matches('"'))
        };
        let own_scheme = if self.tls { "https" } else { "http" };
        let scheme = first("x-forwarded-proto").or_else(|| forwarded("proto")).unwrap_or(own_scheme);
        let host = first("x-forwarded-host").or_else(|| forwarded("host")).or_else(|| first("host"))?;
        let prefix = match first("x-forwarded-prefix").or((!mount.is_empty()).then_some(mount)) {
            Some(path) => Prefix::parse(path).ok()?,
            None => self.prefix.clone(),
        };
        parse_public_url(&format!("{scheme}://{host}{}", prefix.path())).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn root(address: &PublicAddress, headers: &[(&'static str, &str)], mount: &str) -> Option<String> {
        let headers = [("host", "inner:8080")].iter().chain(headers);
        let headers = headers.map(|&(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
        address.root(&headers, mount).map(String::from)
    }

    #[test]
    fn proxies_and_tunnels_say_where_the_visitor_is() {
        let plain = PublicAddress { url: None, prefix: Prefix::parse("").unwrap(), tls: false };
        let cases: [(&[_], _); 8] = [
            (&[], Some("http://inner:8080/")),
            (
                &[("x-forwarded-proto", "https, http"), ("x-forwarded-host", "a.example:443, b")],
                Some("https://a.example/"),
            ),
            (
                &[("forwarded", "for=192.0.2.1; Host=\"a.example:81\";proto=https, proto=http")],
                Some("https://a.example:81/"),
            ),
            (
                &[("x-forwarded-host", ""), ("x-forwarded-prefix", "/games/")],
                Some("http://inner:8080/games/"),
            ),
            (&[("x-forwarded-proto", "javascript")], None),
            (&[("x-forwarded-host", "a\"><script>")], None),
            (&[("x-forwarded-host", "user@a.example")], None),
            (&[("x-forwarded-prefix", "/\"><")], None),
        ];
        for (headers, expected) in cases {
            assert_eq!(root(&plain, headers, "").as_deref(), expected, "{headers:?}");
        }
        assert_eq!(root(&plain, &[], "/nested").unwrap(), "http://inner:8080/nested/");

        let set_up = PublicAddress { prefix: Prefix::parse("/games").unwrap(), tls: true, ..plain };
        assert_eq!(root(&set_up, &[], "").unwrap(), "https://inner:8080/games/");
        let named = PublicAddress { url: "https://a.example/x/".parse().ok(), ..set_up };
        assert_eq!(root(&named, &[("x-forwarded-host", "b.example")], "/y").unwrap(), "https://a.example/x/");
    }
}
