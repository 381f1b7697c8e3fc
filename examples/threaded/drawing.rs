//! The drawing thread's side. It never waits for the simulation.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, anyhow, bail};
use glam::DVec3;
use tickwarp::prelude::*;
use tickwarp::present::{CueReader, Cues};
use tickwarp::sync::{Playout, Reading};

use crate::simulation::{self, Effort, Motion, Order, State};
use crate::solar::orbit::Rails;
use crate::solar::{self, Body, Engine, component};

pub struct Drawing {
    orders: Sender<Order>,
    states: Receiver<(Reading, State)>,
    thread: Option<JoinHandle<Effort>>,
    wall: InstantSource,
    playout: Playout,
    bodies: Vec<History<Motion>>,
    cues: Cues<Engine>,
    reader: CueReader<Engine>,
    /// Which body is Phobos, and its orbit from the start. The camera is placed from that and the
    /// moon from the states, so their agreement is measured and not true by construction.
    camera: (usize, Rails),
}

pub struct Picture {
    pub at: PresentationInstant,
    /// In metres from the centre of the frame.
    pub phobos: DVec3,
}

impl Drawing {
    /// Starts the simulation's thread.
    pub fn start() -> Self {
        let (orders, inbox) = mpsc::channel();
        let (outbox, states) = mpsc::sync_channel(simulation::BUFFERS);
        let world = solar::new_world(GameClock::new(solar::RATE).now());
        let (view, bodies) = (world.view(), &world.resources().bodies);
        let phobos = bodies.iter().position(|body| component::<Body>(view, *body).name == "Phobos");
        let phobos = phobos.expect("Mars has its moons");
        Self {
            orders,
            states,
            thread: Some(thread::spawn(move || simulation::run(&inbox, &outbox))),
            wall: InstantSource::new(),
            playout: Playout::new(solar::RATE),
            bodies: vec![History::new(64); bodies.len()],
            cues: Cues::new(),
            reader: CueReader::new(),
            camera: (phobos, Rails::clone(&component(view, bodies[phobos]))),
        }
    }

    pub fn send(&self, order: Order) {
        // If the thread has died, the next frame says so.
        _ = self.orders.send(order);
    }

    /// Takes in what has come, and draws. There is no picture before the first state.
    pub fn frame(&mut self, play: impl FnMut(Engine)) -> Result<Option<Picture>> {
        let now = self.wall.now();
        loop {
            let (reading, mut state) = match self.states.try_recv() {
                Ok(message) => message,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    join(self.thread.take())?;
                    bail!("the simulation thread has ended");
                }
            };
            self.playout.observe_reading(reading, now);
            for (history, motion) in self.bodies.iter_mut().zip(&state.bodies) {
                history.insert(reading.time(), *motion);
            }
            std::mem::swap(&mut self.cues, &mut state.cues);
            self.send(Order::Reuse(state));
        }

        let Some(at) = self.playout.render_time(now) else { return Ok(None) };
        self.reader.read(&self.cues, at).for_each(play);
        // Under warp the states are far apart, and a blend would cut across the orbit.
        let motion = self.bodies[self.camera.0].sample_discrete(at).context("a state has come")?;
        let place: DVec3 = motion.iter().flatten().map(|orbit| orbit.at_instant(at)).sum();
        Ok(Some(Picture { at, phobos: place - self.camera.1.at_instant(at) }))
    }

    /// Hangs up, which ends the simulation.
    pub fn stop(self) -> Result<Effort> {
        drop(self.orders);
        join(self.thread)
    }
}

fn join(thread: Option<JoinHandle<Effort>>) -> Result<Effort> {
    thread.context("the simulation thread has died")?.join().map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("it panicked");
        anyhow!("the simulation thread died: {cause}")
    })
}
