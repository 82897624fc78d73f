use std::collections::BTreeSet;
use std::io::Read as _;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::http::{Request, Response, StatusCode, header};
use bytes::Bytes;
use hyper::service::Service as _;
use hyper_util::service::TowerToHyperService;
use url::Url;

const GZIP: (&str, &str) = ("accept-encoding", "br, gzip;q=0.8");

async fn router() -> Router {
    crate::server::Server::builder(":memory:").start().await.unwrap().router()
}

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
            let kind = rest.split('"').next().unwrap();
            if kind == "?" {
                continue;
            }
            assert!(kind.starts_with('.'), "{kind} is not relative");
            found.insert(address.join(kind).unwrap().path().to_owned());
        }
    }
    assert!(!found.is_empty(), "{path} has no {names:?}");
    found
}

#[tokio::test]
async fn every_screen_finds_its_files_and_its_home_wherever_it_is_mounted() {
    let mounts = [
        (router().await, "/", "/"),
        (Router::new().nest("/play/ladders", router().await), "/play/ladders", "/play/ladders/"),
        (Router::new().nest("/play/", router().await), "/play/", "/play/"),
        (Router::new().nest_service("/play", router().await), "/play", "/play/"),
    ];
    for (app, home, root) in mounts {
        let screens =
            ["r/K7M2QX", "w/abc", "g/abc", "editor", "check", "r/K7M2QX/", "R/K7M2QX", "G/abc//", "check/"]
                .map(|path| format!("{root}{path}"));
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
    let app = router().await;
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
    let app = router().await;
    let script = links(&app, "/", &["src"]).await.pop_first().unwrap();
    let current = get(&app, &script, &[]).await;
    assert_eq!(current.headers()[header::CACHE_CONTROL], super::FOR_EVER);
    let other = get(&app, "/assets/older/main.js", &[]).await;
    assert_eq!(other.headers()[header::CACHE_CONTROL], "no-cache");
    assert_eq!(get(&app, "/assets/older/text-hi-main.js", &[]).await.status(), StatusCode::OK);

    let etag = current.headers()[header::ETAG].to_str().unwrap();
    assert_eq!(get(&app, &script, &[("if-none-match", etag)]).await.status(), StatusCode::NOT_MODIFIED);
    assert_eq!(get(&app, "/", &[("if-none-match", etag)]).await.status(), StatusCode::OK);
}

#[tokio::test]
async fn nothing_but_the_client_is_served() {
    for path in ["/assets/x/../../Cargo.toml", "/assets/x/%2e%2e/Cargo.toml", "/assets/x/wire.d.ts"] {
        let path = &path.replace("/x/", &format!("/{}/", super::BUNDLE.version()));
        assert_eq!(get(&router().await, path, &[]).await.status(), StatusCode::NOT_FOUND, "{path}");
    }
}

#[tokio::test]
async fn the_page_allows_no_inline_or_foreign_code() {
    let page = get(&router().await, "/r/K7M2QX", &[]).await;
    let config = page.headers()[header::CONTENT_SECURITY_POLICY].to_str().unwrap();
    assert!(config.starts_with("default-src 'none'; script-src 'self';") && !config.contains("unsafe"));
    assert_eq!(page.headers()[header::REFERRER_POLICY], "no-referrer");
}

#[tokio::test]
async fn a_part_that_loads_later_is_not_given_to_a_page_of_another_version() {
    let own = format!("/assets/{}/editor-screen.js", super::BUNDLE.version());
    assert_eq!(get(&router().await, &own, &[]).await.status(), StatusCode::OK);
    assert_eq!(
        get(&router().await, "/assets/older/editor-screen.js", &[]).await.status(),
        StatusCode::NOT_FOUND
    );
}

#[tokio::test]
async fn the_verifier_can_be_read_in_the_source_map() {
    let script = links(&router().await, "/", &["src"]).await.pop_first().unwrap();
    let code = get(&router().await, &script, &[]).await.into_body();
    assert!(code.trim_ascii_end().ends_with(b"sourceMappingURL=main.js.map"));
    let map = get(&router().await, &format!("{script}.map"), &[]).await.into_body();
    let map: serde_json::Value = serde_json::from_slice(&map).unwrap();
    let path = "../../packages/javascript/src/fair/verify.js";
    let verifier = map["sources"].as_array().unwrap().iter().position(|source| source == path);
    assert!(map["sourcesContent"][verifier.unwrap()].as_str().unwrap().contains("function verify("));
}

#[tokio::test]
async fn a_browser_gets_a_page_at_any_address_and_a_program_gets_json() {
    const BROWSER: (&str, &str) = ("accept", "text/html,application/xhtml+xml,*/*;q=0.8");
    let cases = [
        ("/r/K7M2QX/", None, StatusCode::OK, "text/html"),
        ("/W/abc).", None, StatusCode::OK, "text/html"),
        ("/room/K7M2QX", Some(BROWSER), StatusCode::NOT_FOUND, "text/html"),
        ("/room/K7M2QX", None, StatusCode::NOT_FOUND, "application/json"),
        ("/api/nothing", Some(BROWSER), StatusCode::NOT_FOUND, "application/json"),
    ];
    for (path, accept, status, media_type) in cases {
        let response = get(&router().await, path, accept.as_slice()).await;
        assert_eq!(response.status(), status, "{path}");
        assert!(response.headers()[header::CONTENT_TYPE].to_str().unwrap().starts_with(media_type), "{path}");
    }
}

#[tokio::test]
async fn the_manifest_leads_home_and_to_its_icons_wherever_it_is_mounted() {
    let routes = router().await;
    for home in ["/play/", "/play/ladders"] {
        let app = Router::new().nest(home, routes.clone());
        let manifest = links(&app, home, &["href"]).await.into_iter().find(|path| path.ends_with(".json"));
        let address = Url::parse("http://localhost").unwrap().join(&manifest.unwrap()).unwrap();
        let answer = get(&app, address.path(), &[]).await;
        assert_eq!(answer.headers()[header::CACHE_CONTROL], "no-cache");
        let manifest: serde_json::Value = serde_json::from_slice(answer.body()).unwrap();
        let path = |link: &serde_json::Value| address.join(link.as_str().unwrap()).unwrap().path().to_owned();
        assert_eq!([path(&manifest["start_url"]), path(&manifest["scope"])], [home, home]);
        for icon in manifest["icons"].as_array().unwrap() {
            let png = get(&app, &path(&icon["src"]), &[]).await.into_body();
            let [width, height] = [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()));
            assert_eq!(icon["sizes"], format!("{width}x{height}"));
        }
    }
}
