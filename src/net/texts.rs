//! The few texts that the server itself puts into a page or a picture, in each of the page's languages.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use axum::http::header;
use axum::http::request::Parts;
use serde::Deserialize;

use crate::analysis::svg::Words;

/// `npm run build` makes this file from each language's `web/text/*/server.js`.
static LANGUAGES: LazyLock<BTreeMap<String, Texts>> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../web/dist/server-texts.json")).expect("the build wrote it")
});

#[derive(Deserialize)]
pub(super) struct Texts(BTreeMap<String, String>);

impl Texts {
    /// In the language of `?lang=`, else the browser's. A choice made in the page is not known here.
    pub(super) fn for_request(Parts { uri, headers, .. }: &Parts) -> &'static Self {
        let query = uri.query().unwrap_or_default().split('&');
        let accepted = headers.get(header::ACCEPT_LANGUAGE).and_then(|list| list.to_str().ok());
        let mut tags = query
            .filter_map(|pair| pair.strip_prefix("lang="))
            .chain(accepted.unwrap_or_default().split(','));
        tags.find_map(Self::for_tag).unwrap_or(&LANGUAGES["en"])
    }

    pub(super) fn for_tag(tag: &str) -> Option<&'static Self> {
        LANGUAGES.get(&tag.trim().split(['-', '_', ';']).next()?.to_ascii_lowercase())
    }

    pub(super) fn board_words(&self) -> Words<'_> {
        // English has whole sentences about a route.
        if self.get("lang") == "en" {
            return Words::ENGLISH;
        }
        Words {
            start: self.get("server.start"),
            finish: self.get("server.finish"),
            heat: self.get("server.heat"),
            route: Some(self.get("server.route")),
        }
    }

    pub(super) fn get(&self, key: &str) -> &str {
        &self.0[key]
    }

    /// Sets the page's language, and replaces each `{{key}}`.
    pub(super) fn fill(&self, page: &str) -> String {
        let page = page.replacen(r#"lang="en" dir="ltr""#, r#"lang="{{lang}}" dir="{{dir}}""#, 1);
        self.0.iter().fold(page, |html, (key, text)| {
            html.replace(&["{{", key, "}}"].concat(), &html_escape::encode_double_quoted_attribute(text))
        })
    }
}
