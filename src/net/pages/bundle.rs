//! The files of `web/`, compressed and named by their contents.

use std::collections::BTreeMap;
use std::io::Write as _;

use axum::http::HeaderValue;
use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use include_dir::{Dir, File, include_dir};
use ladders_protocol::Digest;

static WEB: Dir<'static> = include_dir!("$CARGO_MANIFEST_DIR/web");

const MEDIA_TYPES: [(&str, &str); 4] = [
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".svg", "image/svg+xml"),
    (".woff2", "font/woff2"),
];

pub(super) struct Asset {
    pub(super) media_type: &'static str,
    pub(super) plain: Bytes,
    /// Absent where it would be no smaller.
    pub(super) gzip: Option<Bytes>,
    /// Weak, because both encodings share it.
    pub(super) etag: HeaderValue,
}

impl Asset {
    fn new(media_type: &'static str, plain: Bytes) -> Self {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let gzip = encoder.write_all(&plain).and_then(|()| encoder.finish()).expect("a Vec takes any bytes");
        let etag = format!("W/\"{}\"", fingerprint(&[&plain])).try_into().expect("hex fits in a header");
        Self { media_type, gzip: (gzip.len() < plain.len()).then(|| gzip.into()), plain, etag }
    }
}

pub(super) struct Bundle {
    assets: BTreeMap<String, Asset>,
    template: String,
    version: String,
}

impl Bundle {
    pub(super) fn load() -> Self {
        let mut assets = BTreeMap::new();
        let mut folders = vec![&WEB];
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                let path = file.path().to_string_lossy().replace('\\', "/");
                if let Some((_, media_type)) = MEDIA_TYPES.iter().find(|(ending, _)| path.ends_with(ending)) {
                    assets.insert(path, Asset::new(media_type, contents(file)));
                }
            }
        }
        let tags = assets.iter().flat_map(|(path, asset)| [path.as_bytes(), asset.etag.as_bytes()]);
        let version = fingerprint(&tags.collect::<Vec<_>>());

        // Naming every module at once saves a round trip for each level of imports.
        let modules = assets.keys().filter(|path| path.ends_with(".js"));
        let preloads: String =
            modules.map(|path| format!("<link rel=\"modulepreload\" href=\"%ASSETS%/{path}\">\n")).collect();
        let page = contents(WEB.get_file("index.html").expect("web/index.html is embedded"));
        let template = String::from_utf8_lossy(&page)
            .replace("<!-- modules -->", &preloads)
            .replace("%ASSETS%", &format!("%ROOT%assets/{version}"));
        Self { assets, template, version }
    }

    /// Changes whenever any file does, so that browsers may keep what they load under it.
    pub(super) fn version(&self) -> &str {
        &self.version
    }

    pub(super) fn asset(&self, path: &str) -> Option<&Asset> {
        self.assets.get(path)
    }

    /// The page, for an address from which `root` leads to the server and `home` to its first screen.
    pub(super) fn page(&self, root: &str, home: &str) -> Asset {
        let quoted = |link: &str| link.replace('"', "%22").replace('&', "&amp;");
        let page = self.template.replace("%ROOT%", &quoted(root)).replace("%HOME%", &quoted(home));
        Asset::new("text/html; charset=utf-8", page.into())
    }
}

/// A debug build prefers the file on disk, so that an edit needs a restart and no compiling.
fn contents(file: &'static File<'static>) -> Bytes {
    #[cfg(debug_assertions)]
    if let Ok(edited) =
        std::fs::read(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("web").join(file.path()))
    {
        return edited.into();
    }
    Bytes::from_static(file.contents())
}

fn fingerprint(parts: &[&[u8]]) -> String {
    hex::encode(&Digest::of(parts).as_bytes()[..6])
}
