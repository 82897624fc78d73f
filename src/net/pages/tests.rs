use std::collections::BTreeSet;
use std::io::Read as _;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{Request, Response, StatusCode, header};
use bytes::Bytes;
use hyper::service::Service as _;
use hyper_util::service::TowerToHyperService;
use url::Url;

use super::router;

const GZIP: (&str, &str) = ("accept-encoding", "br, gzip;q=0.8");

async fn get(app: &Router, path: &str, headers: &[(&str, &str)]) -> Response<Bytes> {
    let request =
        headers.iter().fold(Request::get(path), |request, &(name, value)| request.header(name, value));
    let response = TowerToHyperService::new(app.clone()).call(request.body(Body::empty()).unwrap()).await;
    let (parts, body) = response.unwrap().into_parts();
    Response::from_parts(parts, to_bytes(body, usize::MAX).await.unwrap())
}

/// The paths that a browser at `path` would make of the page's attributes called `names`.
async fn links(app: &Router, path: &str, names: &[&str]) -> BTreeSet<String> {
    let page = String::from_utf8(get(app, path, &[]).await.into_body().into()).unwrap();
    let address = Url::parse("http://localhost").unwrap().join(path).unwrap();
    let mut found = BTreeSet::new();
    for name in names {
        for rest in page.split(&format!(" {name}=\"")).skip(1) {
            let link = rest.split('"').next().unwrap();
            assert!(link.starts_with('.'), "{link} is not relative");
            found.insert(address.join(link).unwrap().path().to_owned());
        }
    }
    assert!(!found.is_empty(), "{path} has no {names:?}");
    found
}

#[tokio::test]
async fn the_whole_client_weighs_under_150_kb_compressed() {
    let app = router();
    let files = links(&app, "/", &["href", "src"]).await;
    for kind in [".js", ".css", ".woff2", ".svg"] {
        assert!(files.iter().any(|file| file.ends_with(kind)), "no {kind} file was weighed");
    }
    let mut weight = get(&app, "/", &[GZIP]).await.body().len();
    for file in &files {
        weight += get(&app, file, &[GZIP]).await.body().len();
    }
    println!("{} files, {weight} bytes", files.len() + 1);
    assert!(weight < 150_000, "the client weighs {weight} bytes");
}

#[tokio::test]
async fn every_screen_finds_its_files_and_its_home_wherever_it_is_mounted() {
    let mounts = [
        (router(), "/", "/"),
        (Router::new().nest("/play/ladders", router()), "/play/ladders", "/play/ladders/"),
        (Router::new().nest("/play/", router()), "/play/", "/play/"),
        (Router::new().nest_service("/play", router()), "/play", "/play/"),
    ];
    for (app, home, root) in mounts {
        let screens = ["r/K7M2QX", "w/abc", "g/abc", "editor", "check"].map(|path| format!("{root}{path}"));
        for path in screens.iter().map(String::as_str).chain([home]) {
            assert_eq!(links(&app, path, &["data-root"]).await, [root.to_owned()].into(), "{path}");
            assert_eq!(links(&app, path, &["data-home"]).await, [home.to_owned()].into(), "{path}");
            for file in links(&app, path, &["href", "src"]).await {
                assert_eq!(get(&app, &file, &[]).await.status(), StatusCode::OK, "{file} from {path}");
            }
        }
    }
}

#[tokio::test]
async fn only_those_who_accept_gzip_get_it() {
    let app = router();
    let plain = get(&app, "/", &[("accept-encoding", "gzip;q=0")]).await;
    assert!(!plain.headers().contains_key(header::CONTENT_ENCODING));
    let packed = get(&app, "/", &[GZIP]).await;
    assert_eq!(packed.headers()[header::CONTENT_ENCODING], "gzip");
    let mut unpacked = Vec::new();
    flate2::read::GzDecoder::new(&packed.body()[..]).read_to_end(&mut unpacked).unwrap();
    assert_eq!(unpacked, plain.body()[..]);
}

#[tokio::test]
async fn files_are_kept_for_ever_only_under_their_own_version() {
    let app = router();
    let script = links(&app, "/", &["src"]).await.pop_first().unwrap();
    let current = get(&app, &script, &[]).await;
    assert_eq!(current.headers()[header::CACHE_CONTROL], super::FOR_EVER);
    let other = get(&app, "/assets/older/main.js", &[]).await;
    assert_eq!(other.headers()[header::CACHE_CONTROL], "no-cache");

    let etag = current.headers()[header::ETAG].to_str().unwrap();
    assert_eq!(get(&app, &script, &[("if-none-match", etag)]).await.status(), StatusCode::NOT_MODIFIED);
    assert_eq!(get(&app, "/", &[("if-none-match", etag)]).await.status(), StatusCode::OK);
}

#[tokio::test]
async fn nothing_but_the_client_is_served() {
    for path in ["/assets/x/../../Cargo.toml", "/assets/x/%2e%2e/Cargo.toml", "/assets/x/wire.d.ts"] {
        assert_eq!(get(&router(), path, &[]).await.status(), StatusCode::NOT_FOUND, "{path}");
    }
}

#[tokio::test]
async fn the_page_allows_no_inline_or_foreign_code() {
    let page = get(&router(), "/r/K7M2QX", &[]).await;
    let policy = page.headers()[header::CONTENT_SECURITY_POLICY].to_str().unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self';") && !policy.contains("unsafe"));
    assert_eq!(page.headers()[header::REFERRER_POLICY], "no-referrer");
}
