//! A client: it predicts its own runner, and draws the others from the snapshots.

use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::present::Correction;
use tickwarp::sync::{Client, ClientFrame};

use crate::game::*;
use crate::protocol::Snapshot;

const HALF_LIFE: Duration = Duration::from_millis(60);

pub struct Player {
    pub number: usize,
    pub client: Client<Runner, View, Stick, Shot>,
    correction: Correction<f64>,
    skids: CueReader<u32>,
    last_view_at: Option<PresentationInstant>,
}

/// What a frame showed and played.
pub struct Drawn {
    pub frame: ClientFrame<Runner, View>,
    pub own: f64,
    pub skids: Vec<u32>,
    pub knocks: Vec<SimTime>,
}

impl Player {
    pub fn new(number: usize) -> Self {
        let client = Client::new(Runner::default(), InstantSource::new());
        let (correction, skids) = (Correction::new(HALF_LIFE), client.cue_reader());
        Self { number, client, correction, skids, last_view_at: None }
    }

    pub fn take(&mut self, Snapshot { header, view }: Snapshot) {
        let (place, heading) = (view.places[self.number], view.headings[self.number]);
        self.client.receive(header, view, |me| {
            me.place.teleport(place);
            me.heading = heading;
        });
    }

    /// `None` until it has joined.
    pub fn frame(&mut self) -> Option<Drawn> {
        let frame = self.client.advance()?;
        let (me, at, view_at) = (self.client.world(), frame.own_at, frame.view_at);
        if at.is_cut() {
            self.correction.clear();
        } else if let Some(before) = &frame.before {
            self.correction.absorb(before.place.sample(at), me.place.sample(at));
        }
        let last =
            self.last_view_at.replace(view_at).filter(|_| !view_at.is_cut()).unwrap_or(view_at);
        let is_crossed = |time: &SimTime| view_at.has_reached(*time) && !last.has_reached(*time);
        Some(Drawn {
            own: self.correction.apply(me.place.sample(at), at.delta()),
            skids: self.skids.read(&me.skids, at).collect(),
            knocks: frame.view.knocks.iter().copied().filter(is_crossed).collect(),
            frame,
        })
    }
}
