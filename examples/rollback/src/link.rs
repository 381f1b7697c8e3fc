//! A UDP socket on 127.0.0.1, with delay added so that predictions miss. GGRS's own socket would
//! listen on every interface.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use ggrs::{Message, NonBlockingSocket};

const DELAY: Duration = Duration::from_millis(50);

pub struct Link {
    pub address: SocketAddr,
    socket: UdpSocket,
    held: VecDeque<(Instant, Message, SocketAddr)>,
}

impl Link {
    pub fn on_free_port() -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        Ok(Self { address: socket.local_addr()?, socket, held: VecDeque::new() })
    }
}

impl NonBlockingSocket<SocketAddr> for Link {
    fn send_to(&mut self, message: &Message, to: &SocketAddr) {
        self.held.push_back((Instant::now() + DELAY, message.clone(), *to));
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        while let Some((_, message, to)) = self.held.pop_front_if(|held| held.0 <= Instant::now()) {
            // A packet that cannot be sent is one more that is lost.
            _ = self.socket.send_to(&postcard::to_stdvec(&message).expect("it serializes"), to);
        }
        let (mut buffer, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            messages.extend(postcard::from_bytes(&buffer[..length]).map(|message| (from, message)));
        }
        messages
    }
}
