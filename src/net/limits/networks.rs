//! Addresses that the operator has named, and whose word is taken for a client's address.

use std::net::{IpAddr, SocketAddr};

use axum::http::HeaderMap;
use ipnet::IpNet;

#[derive(Default)]
pub(crate) struct Networks(Vec<IpNet>);

impl Networks {
    pub(crate) fn parse(setting: &str, written: &[String]) -> Result<Self, String> {
        let parse = |text: &String| {
            let address = || text.trim().parse().map(|address: IpAddr| address.to_canonical().into());
            text.trim().parse().or_else(|_| address()).map_err(|_| {
                format!("{setting} takes addresses and networks, such as 10.0.0.0/8, and not {text:?}")
            })
        };
        written.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn contains(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Each proxy adds its peer at the end of `X-Forwarded-For`, and a client can write anything before
    /// that. So the list is read backwards, for as long as its author is one of these proxies.
    pub(super) fn client_behind(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lines = headers.get_all("x-forwarded-for").into_iter().rev();
        let mut hops = lines.flat_map(|line| line.as_bytes().rsplit(|&byte| byte == b',')).map(address_in);
        let mut client = peer;
        while self.contains(client)
            && let Some(Some(earlier)) = hops.next()
        {
            client = earlier;
        }
        client.to_canonical()
    }
}

fn address_in(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip())).ok()
}

#[cfg(test)]
mod tests {
    use axum::http::HeaderValue;

    use super::*;

    #[test]
    fn only_a_named_proxy_is_believed_and_only_about_its_own_peer() {
        let proxies = Networks::parse("", &["10.0.0.0/8".into(), "::1".into()]).unwrap();
        let cases: [(&str, &[&[u8]], &str); 8] = [
            ("192.0.2.1", &[b"192.0.2.9"], "192.0.2.1"),
            ("10.0.0.1", &[], "10.0.0.1"),
            ("10.0.0.1", &[b"192.0.2.9, 192.0.2.1"], "192.0.2.1"),
            ("10.0.0.1", &[b"\xff, 192.0.2.1"], "192.0.2.1"),
            ("::1", &[b"192.0.2.9", b"192.0.2.1:4000,10.0.0.2"], "192.0.2.1"),
            ("::ffff:10.0.0.1", &[b"[2001:db8::1]:80"], "2001:db8::1"),
            ("10.0.0.1", &[b"192.0.2.9, unknown"], "10.0.0.1"),
            ("::ffff:192.0.2.1", &[], "192.0.2.1"),
        ];
        for (peer, lines, client) in cases {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append("x-forwarded-for", HeaderValue::from_bytes(line).unwrap());
            }
            assert_eq!(proxies.client_behind(peer.parse().unwrap(), &headers).to_string(), client);
        }
    }
}
