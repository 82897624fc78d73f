//! A link between one node and one service, which a test can cut without either end being told.

use tokio::io::{AsyncReadExt as _, AsyncWriteExt as _};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

pub struct Cable {
    pub port: u16,
    whole: watch::Sender<bool>,
}

impl Cable {
    pub async fn to(service: u16) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let cable = Self { port: listener.local_addr().unwrap().port(), whole: watch::Sender::new(true) };
        let whole = cable.whole.subscribe();
        tokio::spawn(async move {
            while let Ok((node, _)) = listener.accept().await {
                let Ok(service) = TcpStream::connect(("127.0.0.1", service)).await else { continue };
                node.set_nodelay(true).and(service.set_nodelay(true)).unwrap();
                let (node, service) = (node.into_split(), service.into_split());
                tokio::spawn(carry(node.0, service.1, whole.clone()));
                tokio::spawn(carry(service.0, node.1, whole.clone()));
            }
        });
        cable
    }

    /// What is sent meanwhile arrives late, when the cable is mended.
    pub fn set_whole(&self, whole: bool) {
        self.whole.send_replace(whole);
    }
}

async fn carry(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, mut whole: watch::Receiver<bool>) {
    let mut bytes = vec![0; 1 << 14];
    loop {
        let count = from.read(&mut bytes).await.unwrap_or(0);
        if whole.wait_for(|whole| *whole).await.is_err()
            || count == 0
            || to.write_all(&bytes[..count]).await.is_err()
        {
            return;
        }
    }
}
