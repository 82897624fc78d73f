//! The addresses at which others on the local network reach this server.

use std::net::{IpAddr, SocketAddr};

/// Interfaces that lead to containers, virtual machines or tunnels, and so to nobody's phone.
const VIRTUAL: &[&str] =
    &["docker", "br-", "veth", "virbr", "vmnet", "vbox", "vEthernet", "utun", "tun", "tap"];

/// Best first. They are read from the interfaces; nothing is dialled.
pub(crate) fn lan_urls(scheme: &str, listening: SocketAddr) -> Vec<String> {
    let addresses = if listening.ip().is_unspecified() { of_interfaces() } else { vec![listening.ip()] };
    let reachable = addresses.into_iter().filter(|address| !address.is_loopback());
    reachable.map(|address| format!("{scheme}://{}/", SocketAddr::new(address, listening.port()))).collect()
}

fn of_interfaces() -> Vec<IpAddr> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_else(|error| {
        tracing::warn!(%error, "the network interfaces could not be read");
        Vec::new()
    });
    best_first(interfaces.iter().map(|interface| (interface.name.as_str(), interface.ip())))
}

fn best_first<'a>(interfaces: impl Iterator<Item = (&'a str, IpAddr)>) -> Vec<IpAddr> {
    let mut ranked: Vec<_> = interfaces
        .filter_map(|(name, address)| match address {
            IpAddr::V4(v4) if !v4.is_link_local() => {
                Some(((VIRTUAL.iter().any(|prefix| name.starts_with(prefix)), !v4.is_private()), address))
            }
            _ => None,
        })
        .collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, address)| address).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_home_network_comes_before_containers_and_public_addresses() {
        let interfaces = [
            ("docker0", "172.17.0.1"),
            ("eth1", "203.0.113.9"),
            ("eth2", "169.254.3.4"),
            ("wlan0", "fe80::1"),
            ("wlan0", "192.168.1.20"),
        ];
        let best = best_first(interfaces.into_iter().map(|(name, address)| (name, address.parse().unwrap())));
        assert_eq!(
            best.iter().map(IpAddr::to_string).collect::<Vec<_>>(),
            ["192.168.1.20", "203.0.113.9", "172.17.0.1"]
        );
    }

    #[test]
    fn a_server_on_loopback_has_no_address_to_share() {
        assert!(lan_urls("http", "127.0.0.1:8080".parse().unwrap()).is_empty());
        assert_eq!(lan_urls("http", "192.168.1.20:81".parse().unwrap()), ["http://192.168.1.20:81/"]);
    }
}
