//! Ways to reach a server that the harness does not have.

use std::process::{Output, Stdio};

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt as _, AsyncReadExt as _, AsyncWriteExt as _, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdout, Command};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::IntoClientRequest as _;
use tokio_tungstenite::tungstenite::{Error, http};

use crate::harness::{BINARY, PATIENCE, Socket, TestServer};

pub const TOKEN: &str = "an-admin-token-for-tests";

pub fn create() -> Value {
    json!({"type": "create", "name": "Ana"})
}

/// A socket whose handshake has these headers, or the response that refused it.
pub async fn socket_with(
    server: &TestServer,
    headers: &[(&'static str, &str)],
) -> Result<Socket, Box<http::Response<Option<Vec<u8>>>>> {
    let mut request = format!("ws://{}/ws", server.address()).into_client_request().unwrap();
    for (name, value) in headers {
        request.headers_mut().insert(*name, value.parse().unwrap());
    }
    let stream = TcpStream::connect(server.address()).await.unwrap();
    match tokio_tungstenite::client_async(request, stream).await {
        Ok((stream, _)) => {
            Ok(Socket { stream, welcome: Value::Null, seq: 0, state: Default::default(), seen: Vec::new() })
        }
        Err(Error::Http(response)) => Err(response),
        Err(error) => panic!("{error}"),
    }
}

/// Sends bytes, and gives all that comes back before the server closes the connection.
pub async fn until_closed(port: u16, bytes: &[u8]) -> String {
    let mut stream = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
    stream.write_all(bytes).await.unwrap();
    let mut answer = Vec::new();
    // A reset closes it too.
    _ = timeout(PATIENCE, stream.read_to_end(&mut answer)).await.expect("the server closes it");
    String::from_utf8_lossy(&answer).into()
}

pub fn ladders(arguments: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(arguments).stdin(Stdio::null()).kill_on_drop(true);
    command
}

async fn finish(command: &mut Command) -> Output {
    timeout(PATIENCE, command.output()).await.expect("it exits").unwrap()
}

/// The stdout of a command that must succeed.
pub async fn success(command: &mut Command) -> String {
    let output = finish(command).await;
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// The stderr of a command that must fail with status 2.
pub async fn failure(command: &mut Command) -> String {
    let output = finish(command).await;
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// A server that was started in a way of the test's own.
pub struct Started {
    pub child: Child,
    stdout: Lines<BufReader<ChildStdout>>,
}

impl Started {
    pub fn by(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
        Self { stdout: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// The address in the next line of its banner.
    pub async fn address(&mut self) -> std::net::SocketAddr {
        let line = timeout(PATIENCE, self.stdout.next_line()).await.unwrap().unwrap().expect("it starts");
        line.split('/').nth(2).unwrap().parse().unwrap()
    }
}
