//! The server's public URL, and the path prefix under which it is served.

use axum::Router;
use axum::response::Redirect;
use axum::routing::get;
use url::Url;

/// Gives the URL with a slash at its end.
pub(crate) fn parse_public_url(written: &str) -> Result<Url, String> {
    let url = Url::parse(&format!("{}/", written.trim_end_matches('/'))).ok();
    let plain = |url: &Url| url.username().is_empty() && url.password().is_none() && url.query().is_none();
    url.filter(|url| matches!(url.scheme(), "http" | "https") && plain(url) && url.fragment().is_none())
        .ok_or_else(|| "public_url is an http or https address, such as https://example.org/ladders/".into())
}

/// The segments of a path, of which there may be none.
#[derive(Clone)]
pub(crate) struct Prefix(Vec<String>);

impl Prefix {
    pub(crate) fn parse(path: &str) -> Result<Self, String> {
        let segments: Vec<String> = path.split('/').filter(|part| !part.is_empty()).map(Into::into).collect();
        let is_plain = |segment: &String| {
            segment.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~%".contains(&byte))
                && !matches!(segment.as_str(), "." | "..")
        };
        if !segments.iter().all(is_plain) {
            return Err(format!("a path prefix has only letters, digits and - . _ ~ % /, unlike {path:?}"));
        }
        Ok(Self(segments))
    }

    /// With a slash before each segment.
    pub(super) fn path(&self) -> String {
        self.0.iter().flat_map(|segment| ["/", segment]).collect()
    }

    /// Serves `routes` under the prefix and also without it, since some proxies remove it and some do not.
    pub(crate) fn mount(&self, routes: Router) -> Router {
        let Some(last) = self.0.last() else { return routes };
        let (path, with_slash) = (self.path(), Redirect::permanent(&format!("{last}/")));
        Router::new()
            .route(&path, get(with_slash))
            .nest(&format!("{path}/"), routes.clone())
            .fallback_service(routes)
    }
}
