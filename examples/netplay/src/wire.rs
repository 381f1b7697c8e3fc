//! A UDP socket on 127.0.0.1 whose packets take a link's delay.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwarp::prelude::*;
use tokio::net::UdpSocket;

/// The delay of a packet that is sent at a time, or `None` if it is lost.
pub type Link = Arc<dyn Fn(Duration) -> Option<Duration> + Send + Sync>;

pub struct Wire {
    socket: Arc<UdpSocket>,
    link: Link,
    time: InstantSource,
    bytes_sent: AtomicUsize,
}

impl Wire {
    pub async fn on_free_port(link: Link) -> Result<Self> {
        let socket = Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0)).await?);
        Ok(Self { socket, link, time: InstantSource::new(), bytes_sent: AtomicUsize::new(0) })
    }

    pub fn address(&self) -> Result<SocketAddr> {
        Ok(self.socket.local_addr()?)
    }

    /// Without the headers of UDP and IP.
    pub fn bytes_sent(&self) -> usize {
        self.bytes_sent.load(Ordering::Relaxed)
    }

    pub fn send(&self, message: &impl Serialize, to: SocketAddr) {
        let bytes = postcard::to_stdvec(message).expect("messages serialize");
        self.bytes_sent.fetch_add(bytes.len(), Ordering::Relaxed);
        let Some(delay) = (self.link)(self.time.now()) else { return };
        let socket = self.socket.clone();
        tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            // A packet that cannot be sent is one more that is lost.
            _ = socket.send_to(&bytes, to).await;
        });
    }

    /// A packet that has come, if it reads as a message.
    pub fn try_receive<T: DeserializeOwned>(&self) -> Option<(T, SocketAddr)> {
        let mut buffer = [0; 1400];
        let (length, from) = self.socket.try_recv_from(&mut buffer).ok()?;
        Some((postcard::from_bytes(&buffer[..length]).ok()?, from))
    }

    /// The next packet that reads as a message.
    pub async fn receive<T: DeserializeOwned>(&self) -> (T, SocketAddr) {
        loop {
            _ = self.socket.readable().await;
            if let Some(message) = self.try_receive() {
                return message;
            }
        }
    }
}
