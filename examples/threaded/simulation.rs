//! The simulation's thread: it takes orders, runs its own clock, and sends states back.

use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use tickwarp::prelude::*;
use tickwarp::present::Cues;
use tickwarp::sync::Reading;

use crate::solar::orbit::{Orbit, Rails};
use crate::solar::{self, Engine, Solar, component};

/// While all of them are with the other thread, nothing is sent.
pub const BUFFERS: usize = 3;
/// By wall time, so that a warp sends no more than real time does.
const SEND_EVERY: Duration = Duration::from_millis(10);
/// It stands in for heavy physics, while the engine burns.
const SLOW_STEP: Duration = Duration::from_millis(30);

pub enum Order {
    Engine(Engine),
    Pause(bool),
    Warp(TimeScale),
    /// A buffer that has been read.
    Reuse(State),
    Crash,
}

/// The orbits that lead from the Sun to a body, each held as its place and velocity at one tick.
pub type Motion = [Option<Orbit>; 2];

#[derive(Default)]
pub struct State {
    pub bodies: Vec<Motion>,
    pub cues: Cues<Engine>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub states: u32,
    pub slow_steps: u32,
    pub wakes_in_a_pause: u32,
}

struct Game {
    solar: Solar,
    cues: Cues<Engine>,
    effort: Effort,
}

/// Runs until the drawing thread hangs up.
pub fn run(orders: &Receiver<Order>, states: &SyncSender<(Reading, State)>) -> Effort {
    // Without a budget, a frame of slow steps would keep states and orders waiting.
    let builder = ClockBuilder::new(solar::RATE).work_budget(SEND_EVERY);
    let mut clock = builder.build(InstantSource::new()).expect("the settings are valid");
    let mut game = Game {
        solar: solar::new_world(clock.time()),
        cues: Cues::new(),
        effort: Effort::default(),
    };
    let mut inputs = InputQueue::new();
    let mut buffers: Vec<_> = (0..BUFFERS).map(|_| State::default()).collect();
    let (mut next_send, mut has_sent_the_pause) = (Duration::ZERO, false);
    loop {
        let first = if has_sent_the_pause && clock.is_paused() {
            orders.recv().map_err(RecvTimeoutError::from)
        } else {
            orders.recv_timeout(next_send.saturating_sub(clock.source().now()))
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return game.effort;
        }
        game.effort.wakes_in_a_pause += u32::from(clock.is_paused());

        // The time so far passes at the old speed.
        clock.advance(&mut inputs.feed(&clock, &mut game));
        for order in first.into_iter().chain(orders.try_iter()) {
            match order {
                Order::Engine(engine) => inputs.push(engine).expect("the queue has room"),
                Order::Pause(is_paused) => clock.set_paused(is_paused),
                Order::Warp(scale) => clock.set_time_scale(scale),
                Order::Reuse(buffer) => buffers.push(buffer),
                Order::Crash => panic!("it was told to crash"),
            }
        }
        has_sent_the_pause &= clock.is_paused();

        let now = clock.source().now();
        if now >= next_send && !has_sent_the_pause {
            next_send = now + SEND_EVERY;
            let Some(mut state) = buffers.pop() else { continue };
            game.write(clock.time(), &mut state);
            // There is room for every buffer, so this never waits. A hang-up is seen above.
            _ = states.send((clock.reading(), state));
            game.effort.states += 1;
            has_sent_the_pause = clock.is_paused();
        }
    }
}

impl Game {
    fn write(&self, now: SimTime, state: &mut State) {
        let view = self.solar.view();
        let motion = |body| {
            let rails = component::<Rails>(view, body);
            [0, 1].map(|link| {
                let orbit = rails.0.get(link)?;
                let (position, velocity) = orbit.at_tick(now);
                Some(Orbit { epoch: now, position, velocity, ..*orbit })
            })
        };
        state.bodies.clear();
        state.bodies.extend(view.resources().bodies.iter().copied().map(motion));
        state.cues.clone_from(&self.cues);
    }
}

impl InputHandler<Engine> for Game {
    fn handle(&mut self, input: Input<Engine>, step: &mut Step) {
        self.solar.resources_mut().engine = *input.event();
        self.cues.raise(step.now(), *input.event());
    }
}

impl FixedStepper for Game {
    fn step(&mut self, step: &mut Step) {
        if self.solar.resources().engine == Engine::Thrusting {
            thread::sleep(SLOW_STEP);
            self.effort.slow_steps += 1;
        }
        self.solar.step(step);
    }

    fn coast(&mut self, from: SimTime, limit: Ticks) -> Ticks {
        self.solar.coast(from, limit)
    }
}
