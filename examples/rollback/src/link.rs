//! GGRS's own UDP socket, with delay added so that predictions miss.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket, UdpNonBlockingSocket};

const DELAY: Duration = Duration::from_millis(50);

pub struct Link {
    pub address: SocketAddr,
    socket: UdpNonBlockingSocket,
    held: VecDeque<(Instant, Message, SocketAddr)>,
}

impl Link {
    pub fn on_free_port() -> io::Result<Self> {
        // GGRS cannot tell which port it was given, so ask the system for one first.
        let address = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
        Ok(Self {
            address,
            socket: UdpNonBlockingSocket::bind_to_port(address.port())?,
            held: VecDeque::new(),
        })
    }
}

impl NonBlockingSocket<SocketAddr> for Link {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.held.push_back((Instant::now() + DELAY, message.clone(), *to));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        while let Some((_, message, to)) = self.held.pop_front_if(|held| held.0 <= Instant::now()) {
            self.socket.send_to(&message, &to);
        }
        self.socket.receive_all_messages()
    }
}
