//! TLS and passwords for PostgreSQL.

use super::*;
use crate::services::{Certificates, PASSWORD, USER};

async fn assert_refused(url: &str, reason: &str) {
    let message = refusal(url).await;
    assert!(message.contains(reason) && !message.contains("sesame"), "{message}");
}

#[tokio::test]
async fn tls_and_passwords_are_checked_as_the_url_says() {
    let Some(postgres) = Postgres::start(Security { tls: true, password: true }) else { return };
    let ours = postgres.certificates().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (root, stranger) = (ours.root.display(), Certificates::create(folder.path()).root);
    let url = |host: &str, query: &str| {
        format!("postgres://{USER}:{PASSWORD}@{host}:{}/ladders?{query}", postgres.port())
    };
    let misnamed =
        |mode| url("other.invalid", &format!("hostaddr=127.0.0.1&sslmode={mode}&sslrootcert={root}"));

    for accepted in
        [postgres.url(), url("127.0.0.1", ""), url("127.0.0.1", "sslmode=require"), misnamed("verify-ca")]
    {
        new_room(&*opened(&accepted).await, &accepted).await;
    }
    assert_refused(&url("127.0.0.1", "sslmode=disable"), "no encryption").await;
    assert_refused(&misnamed("verify-full"), "not valid for name").await;
    assert_refused(&url("127.0.0.1", "sslmode=verify-full"), "certificate").await;
    for mode in ["require", "verify-ca", "verify-full"] {
        let query = format!("sslmode={mode}&sslrootcert={}", stranger.display());
        assert_refused(&url("127.0.0.1", &query), "invalid peer certificate").await;
    }
    assert_refused(&postgres.url().replace(PASSWORD, "not-sesame"), "password authentication failed").await;

    let by_certificate = postgres.create_database("by_certificate");
    assert_refused(&by_certificate, "client certificate").await;
    opened(&format!("{by_certificate}&sslcert={}&sslkey={}", ours.certificate.display(), ours.key.display()))
        .await;
}

#[tokio::test]
async fn required_tls_never_falls_back_to_plain_text() {
    let Some(mut postgres) = Postgres::start(Security { tls: false, password: true }) else { return };
    opened(&postgres.url()).await;
    assert_refused(&format!("{}?sslmode=require", postgres.url()), "does not support TLS").await;
    postgres.stop();
    assert_refused(
        &postgres.url(),
        &format!("postgres://127.0.0.1:{}/ladders: error connecting", postgres.port()),
    )
    .await;
}

#[tokio::test]
async fn a_mistyped_url_is_explained_without_its_password() {
    for (url, reason) in [
        ("postgres://me:open@sesame@localhost/db", "write @ as %40"),
        ("postgres://me:sesame/x@localhost/db", "/ as %2F"),
        ("postgres://localhost/db?password=sesame@x", "write @ as %40"),
        ("postgres://me:sesame/db", "port"),
        ("postgres://me:sesame@/db", "no host"),
        ("postgres://me:sesame@localhost/db?sslmode=yes", "sslmode is"),
        ("postgres://me:sesame@localhost/db?sslmode=verify-ca", "needs sslrootcert"),
        ("postgres://me:sesame@localhost/db?sslrootcert=missing.pem", "cannot use missing.pem"),
        ("postgres://me:sesame@localhost/db?colour=red", "colour"),
        ("postgres:/me:sesame@localhost/db", "must begin with postgres://"),
        ("mysql://me:sesame@localhost/db", "must begin with postgres://"),
        ("host=localhost password=sesame", "must begin with postgres://"),
    ] {
        assert_refused(url, reason).await;
    }
}
