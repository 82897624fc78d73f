//! The Open Graph tags in a page's head.

use time::{Duration, OffsetDateTime};
use url::Url;

use super::{Link, Preview};
use crate::net::texts::Texts;

/// The tags of the page at `path`, below the server's `root`. Without a `preview`, those of the first screen.
pub(in crate::net) fn tags(
    texts: &Texts,
    root: Option<&Url>,
    path: &str,
    preview: Option<(&Link, &Preview)>,
) -> String {
    let (game, title) = (texts.get("home.title"), preview.and_then(|(_, preview)| preview.title.as_ref()));
    let mut properties = vec![
        ("og:type", "website".to_owned()),
        ("og:site_name", "Ladders".to_owned()),
        ("og:title", title.map_or(game.to_owned(), |title| format!("{title} · {game}"))),
        ("og:description", description(texts, preview)),
    ];
    if let Some(root) = root {
        properties.push(("og:url", format!("{root}{}", path.trim_start_matches('/'))));
        #[cfg(feature = "previews")]
        properties.extend(super::pictures::properties(texts, root, preview));
    }
    let tag = |(property, text): (&str, String)| {
        let text = html_escape::encode_double_quoted_attribute(&text);
        format!("<meta property=\"{property}\" content=\"{text}\">\n")
    };
    // Without the last, Discord shows the picture as a thumbnail.
    properties.into_iter().map(tag).collect::<String>()
        + r#"<meta name="twitter:card" content="summary_large_image">"#
}

/// Chats keep a preview for days, so it says nothing of how the game stands.
fn description(texts: &Texts, preview: Option<(&Link, &Preview)>) -> String {
    let Some((link, preview)) = preview else { return texts.get("server.play").into() };
    let key = match link {
        Link::Invite(_) if preview.tournament => "server.join_tournament",
        Link::Invite(_) => "server.join",
        Link::Watch(_) => "server.watch",
        Link::Replay(_) => "server.replay",
    };
    let since_1970 = Duration::seconds(preview.finished_at.unwrap_or_default().cast_signed());
    let date = OffsetDateTime::UNIX_EPOCH.saturating_add(since_1970).date();
    texts.get(key).replace("{date}", &date.to_string())
}
