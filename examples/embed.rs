//! Ladders inside another axum application, which makes a room and learns who won.
//!
//! Run it with `cargo run --example embed`, and open the invite that it prints.

use std::error::Error;
use std::net::SocketAddr;

use axum::Router;
use axum::routing::get;
use ladders::protocol::wire::{Command, SettingsChange};
use ladders::server::{HostedRoom, Server};
use tokio::net::TcpListener;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let ladders = Server::builder(":memory:").start().await?;
    let address = serve(&ladders).await?;

    let mut room = ladders.create_room(SettingsChange::default()).await?;
    println!("Play against a bot at http://{address}/games/ladders/r/{}", room.code());
    println!("{} won.", host_a_game(&mut room).await?);

    ladders.shutdown().await;
    Ok(())
}

async fn serve(ladders: &Server) -> std::io::Result<SocketAddr> {
    let app = Router::new().route("/", get("The rest of the site")).nest("/games/ladders/", ladders.router());
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    // The limits need each client's address.
    let app = app.into_make_service_with_connect_info::<SocketAddr>();
    tokio::spawn(axum::serve(listener, app).into_future());
    Ok(address)
}

/// Waits for a guest, has them play a bot, and gives the winner's name.
async fn host_a_game(room: &mut HostedRoom) -> Result<String, Box<dyn Error>> {
    while room.state().players.is_empty() {
        room.next().await?;
    }
    room.send(Command::AddBot).await?;
    room.send(Command::Start).await?;
    let outcome = room.finished().await?;
    Ok(outcome.winner.map_or("Nobody".into(), |seat| room.state().players[seat].name.clone()))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use ladders::client::{Client, Update};

    use super::*;

    #[tokio::test]
    async fn the_host_learns_the_winner_that_its_guest_has_verified() {
        let ladders = Server::builder(":memory:").bot_delay(Duration::ZERO).start().await.unwrap();
        let address = serve(&ladders).await.unwrap();
        let mut room = ladders.create_room(SettingsChange::default()).await.unwrap();
        let invite = format!("http://{address}/games/ladders/r/{}", room.code());
        let guest = async {
            let mut guest = Client::builder(invite.parse().unwrap()).name("Ana").join().await.unwrap();
            loop {
                guest.throw().unwrap();
                if let Update::Checked { verdict, .. } = guest.next().await.unwrap() {
                    let winner = verdict.unwrap().verified.end().winner().unwrap();
                    return guest.state().players[winner].name.clone();
                }
            }
        };
        let game = async { tokio::join!(host_a_game(&mut room), guest) };
        let (announced, verified) = tokio::time::timeout(Duration::from_secs(60), game).await.unwrap();
        assert_eq!(announced.unwrap(), verified);

        ladders.shutdown().await;
        while room.next().await.is_ok() {}
        assert!(!tracing::dispatcher::has_been_set());
        #[cfg(target_os = "linux")]
        {
            let status = std::fs::read_to_string("/proc/self/status").unwrap();
            let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
            let hangup_interrupt_and_terminate = 1 | 1 << 1 | 1 << 14;
            assert_eq!(u64::from_str_radix(caught.trim(), 16).unwrap() & hangup_interrupt_and_terminate, 0);
        }
    }
}
