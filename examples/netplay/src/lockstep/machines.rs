//! All that a host and a guest do in a frame. This is the part to copy.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use anyhow::Result;
use tickwarp::lockstep::{Guest, Host, PlayerId};
use tickwarp::prelude::*;

use super::colony::{RATE, SharedColony, Wish};
use crate::wire::Wire;

/// The sender's own word for who it is will do on loopback. A real transport must make sure of it.
type Datagram = (PlayerId, Vec<u8>);

pub struct HostMachine {
    pub host: Host<SharedColony, Wish>,
    pub wire: Wire,
    addresses: BTreeMap<PlayerId, SocketAddr>,
}

impl HostMachine {
    pub fn new(colony: SharedColony, own: PlayerId, wire: Wire) -> Self {
        let host = Host::new(Session::new(colony, InstantSource::new(), RATE), Some(own));
        Self { host, wire, addresses: BTreeMap::new() }
    }

    pub fn frame(&mut self) -> Result<()> {
        while let Some(((player, packet), address)) = self.wire.try_receive::<Datagram>() {
            self.addresses.insert(player, address);
            self.host.connect(player);
            self.host.receive(player, &packet).unwrap_or_else(|error| eprintln!("{error}"));
        }
        let speed = self.host.session().world().speed;
        self.host.session_mut().set_time_scale(speed);
        self.host.advance()?;
        while let Some((player, packet)) = self.host.poll_transmit() {
            self.wire.send(&packet, self.addresses[&player]);
        }
        Ok(())
    }
}

pub struct GuestMachine {
    pub guest: Guest<SharedColony, Wish>,
    player: PlayerId,
    wire: Wire,
    host: SocketAddr,
}

impl GuestMachine {
    pub fn new(player: PlayerId, wire: Wire, host: SocketAddr) -> Self {
        Self { guest: Guest::new(SharedColony::new(0), InstantSource::new()), player, wire, host }
    }

    pub fn frame(&mut self) {
        while let Some((packet, _)) = self.wire.try_receive::<Vec<u8>>() {
            self.guest.receive(&packet).unwrap_or_else(|error| eprintln!("{error}"));
        }
        self.guest.advance();
        while let Some(packet) = self.guest.poll_transmit() {
            self.wire.send(&(self.player, packet), self.host);
        }
    }
}
