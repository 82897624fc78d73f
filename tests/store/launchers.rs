use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;

use crate::services::{Nats, PASSWORD, Security, USER};

/// The server's `INFO`, and the connection.
fn greeting(nats: &Nats) -> (String, BufReader<TcpStream>) {
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", nats.port())).unwrap());
    let mut info = String::new();
    stream.read_line(&mut info).unwrap();
    (info, stream)
}

#[test]
fn nats_restarts_on_its_port_and_demands_what_it_was_told_to() {
    let Some(mut nats) = Nats::start(Security { tls: false, password: true }) else { return };
    let url = nats.url();
    nats.restart();
    assert_eq!(nats.url(), url);
    for (password, answer) in [(PASSWORD, "PONG"), ("wrong", "Authorization Violation")] {
        let (_, mut stream) = greeting(&nats);
        let hello =
            format!("CONNECT {{\"verbose\":false,\"user\":\"{USER}\",\"pass\":\"{password}\"}}\r\nPING\r\n");
        stream.get_mut().write_all(hello.as_bytes()).unwrap();
        assert!(stream.lines().next().unwrap().unwrap().contains(answer));
    }
    let secured = Nats::start(Security { tls: true, password: false }).unwrap();
    assert!(greeting(&secured).0.contains("\"tls_required\":true"));
}
