//! The files of `web/dist/`, which `npm run build` writes.

use std::collections::BTreeMap;
use std::io::Write as _;
use std::sync::OnceLock;

use axum::http::HeaderValue;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, include_dir};
use ladders_protocol::Digest;

use crate::net::texts::Texts;

// Cargo watches each of these files. A new one is noticed too, since the file that loads it changes.
static DIST: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/web/dist");

const MEDIA_TYPES: [(&str, &str); 6] = [
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".map", "application/json"),
    (".png", "image/png"),
    (".svg", "image/svg+xml"),
    (".woff2", "font/woff2"),
];

pub(super) struct Asset {
    pub(super) media_type: &'static str,
    pub(super) plain: Bytes,
    gzip: OnceLock<Bytes>,
    /// Weak, because both encodings share it.
    pub(super) etag: HeaderValue,
}

impl Asset {
    pub(super) fn new(media_type: &'static str, plain: Bytes) -> Self {
        let etag = format!("W/\"{}\"", fingerprint(&[&plain])).try_into().expect("hex fits in a header");
        Self { media_type, plain, gzip: OnceLock::new(), etag }
    }

    /// Made when first asked for, which most source maps never are. `None` where it is no smaller.
    pub(super) fn gzip(&self) -> Option<Bytes> {
        let gzip = self.gzip.get_or_init(|| {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
            encoder
                .write_all(&self.plain)
                .and_then(|()| encoder.finish())
                .expect("a Vec takes any bytes")
                .into()
        });
        (gzip.len() < self.plain.len()).then(|| gzip.clone())
    }
}

pub(super) struct Bundle {
    assets: BTreeMap<String, Asset>,
    template: String,
    version: String,
}

impl Bundle {
    pub(super) fn load() -> Self {
        let mut files = files_on_disk().unwrap_or_else(embedded_files);
        let page = files.remove("index.html").expect("web/dist/index.html exists");
        let typed = |(name, contents): (String, Bytes)| {
            let (_, media_type) = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending))?;
            Some((name, Asset::new(media_type, contents)))
        };
        let assets: BTreeMap<_, _> = files.into_iter().filter_map(typed).collect();
        let tags = assets.iter().flat_map(|(path, asset)| [path.as_bytes(), asset.etag.as_bytes()]);
        let version = fingerprint(&tags.collect::<Vec<_>>());
        let template = String::from_utf8_lossy(&page).replace("%ASSETS%", &format!("%ROOT%assets/{version}"));
        Self { assets, template, version }
    }

    /// Changes whenever any file does, so that browsers may keep what they load under it.
    pub(super) fn version(&self) -> &str {
        &self.version
    }

    pub(super) fn asset(&self, path: &str) -> Option<&Asset> {
        self.assets.get(path)
    }

    /// Whether the page loads this file at once, rather than when a screen needs it.
    pub(super) fn is_named_in_page(&self, path: &str) -> bool {
        let is_first_texts = path.starts_with("text-") && path.ends_with("-main.js");
        is_first_texts || self.template.contains(&format!("/{path}\""))
    }

    /// The page, for an address from which `root` leads to the server and `home` to its first screen.
    /// `tags` go into its head.
    pub(super) fn page(&self, root: &str, home: &str, texts: &Texts, tags: &str) -> Asset {
        let quoted = |kind: &str| kind.replace('"', "%22").replace('&', "&amp;");
        let page =
            texts.fill(&self.template).replace("%ROOT%", &quoted(root)).replace("%HOME%", &quoted(home));
        Asset::new("text/html; charset=utf-8", page.replacen("<!-- tags -->", tags, 1).into())
    }
}

fn embedded_files() -> BTreeMap<String, Bytes> {
    DIST.files().map(|file| (file.path().to_string_lossy().into(), file.contents().into())).collect()
}

/// A debug build prefers these, so that a new bundle needs a restart and no compiling.
fn files_on_disk() -> Option<BTreeMap<String, Bytes>> {
    if !cfg!(debug_assertions) {
        return None;
    }
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let entry = entry.ok()?;
        Some((entry.file_name().into_string().ok()?, std::fs::read(entry.path()).ok()?.into()))
    };
    std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/web/dist")).ok()?.map(read).collect()
}

fn fingerprint(parts: &[&[u8]]) -> String {
    hex::encode(&Digest::of(parts).as_bytes()[..6])
}
