//! Which screen a path names. It reads paths as the page does, in `web/page/route.js`.

use crate::net::previews::Link;

const PLAIN: [&str; 4] = ["", "editor", "check", "admin"];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Screen {
    Plain,
    Link(Link),
    /// Any site may frame it.
    Embed(Link),
}

/// Links come back from chats in another case, with dashes in a code, or with the punctuation that followed them.
fn word(segment: &str) -> String {
    let gaps = ["%20", "-", "%E2%80%90", "%E2%80%91", "%E2%80%92", "%E2%80%93", "%E2%80%94", "%E2%80%95"];
    let joined = gaps.iter().fold(segment.to_ascii_uppercase(), |text, gap| text.replace(gap, ""));
    joined.chars().take_while(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

impl Screen {
    pub(super) fn at(path: &str) -> Option<Self> {
        let mut words = path.split('/').filter(|segment| !segment.is_empty()).map(word).peekable();
        let embed = words.next_if_eq("embed").is_some();
        let (kind, id) = (words.next(), words.next().unwrap_or_default());
        let link = match kind.as_deref() {
            Some("r") if !embed => Link::Invite(id.to_ascii_uppercase()),
            Some("w") => Link::Watch(id.to_ascii_uppercase()),
            Some("g") => Link::Replay(id),
            Some("") => return None,
            kind => return (!embed && PLAIN.contains(&kind.unwrap_or_default())).then_some(Self::Plain),
        };
        Some(if embed { Self::Embed(link) } else { Self::Link(link) })
    }
}
