//! One peer's loop: the clock plans, GGRS says what to run, and the clock settles.

use std::net::SocketAddr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use ggrs::{
    DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, PredictRepeatLast,
    SessionBuilder, SessionState,
};
use tickwarp::{InstantSource, SimulationClock, Slew, Tick, TickRate, step_fn};

use crate::game::{self, Buttons, Game};
use crate::link::Link;

const HZ: u32 = 60;
pub const RATE: TickRate = TickRate::hz(HZ);
/// The tick whose state the peers compare.
pub const CHECKED: Tick = Tick::new(420);
/// GGRS predicts no further, so any tick this far behind is confirmed.
const MAX_PREDICTION: usize = 16;
const END: Tick = Tick::new(CHECKED.get() + 2 * MAX_PREDICTION as u64);
const GIVE_UP: Duration = Duration::from_secs(15);

struct Config;

impl ggrs::Config for Config {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    type State = Game;
    type Address = SocketAddr;
}

#[derive(Clone, Copy)]
pub struct Role {
    pub player: usize,
    pub fps: u32,
    pub seed: u64,
    /// How long after connecting it starts to play.
    pub late: Duration,
    pub vanish_at: Option<Tick>,
}

pub struct Outcome {
    pub rollbacks: u32,
    pub digest: u64,
    /// When tick 0 would have been, had it always run at 1×. The earlier peer leads.
    pub origin: Instant,
}

struct Peer {
    role: Role,
    session: P2PSession<Config>,
    clock: SimulationClock<InstantSource>,
    game: Game,
    rollbacks: u32,
    digest: Option<u64>,
}

/// Plays to the end, or returns `None` if the role is to vanish.
pub fn play(role: Role, game: Game, link: Link, remote: SocketAddr) -> Result<Option<Outcome>> {
    let session = SessionBuilder::<Config>::new()
        // GGRS calls a tick a frame, and needs their rate to tell which peer is ahead.
        .with_fps(HZ as usize)?
        .with_max_prediction_window(MAX_PREDICTION)
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .add_player(PlayerType::Local, role.player)?
        .add_player(PlayerType::Remote(remote), 1 - role.player)?
        .start_p2p_session(link)?;
    let clock = SimulationClock::new(InstantSource::new(), RATE);
    let mut peer = Peer { role, session, clock, game, rollbacks: 0, digest: None };

    let started = Instant::now();
    let mut connected = None;
    while peer.clock.tick() < END {
        peer.wait_a_frame()?;
        ensure!(started.elapsed() < GIVE_UP, "gave up on the other peer after {GIVE_UP:?}");
        if role.vanish_at.is_some_and(|tick| tick <= peer.clock.tick()) {
            return Ok(None);
        }
        let is_connected = peer.session.current_state() == SessionState::Running;
        if is_connected && connected.get_or_insert_with(Instant::now).elapsed() >= role.late {
            peer.frame()?;
        } else {
            peer.clock.discard_wall_time();
        }
    }
    let played = Duration::from_secs_f64(peer.clock.render_time().as_secs_f64());
    let digest = peer.digest.context("GGRS never saved the checked tick")?;
    Ok(Some(Outcome { rollbacks: peer.rollbacks, digest, origin: Instant::now() - played }))
}

impl Peer {
    /// Polls as it waits, so that a slow frame rate does not read as network delay.
    fn wait_a_frame(&mut self) -> Result<()> {
        let next_frame = Instant::now() + Duration::from_secs(1) / self.role.fps;
        while Instant::now() < next_frame {
            spin_sleep::sleep(Duration::from_millis(1));
            self.session.poll_remote_clients();
        }
        for event in self.session.events() {
            match event {
                GgrsEvent::Disconnected { .. } => {
                    bail!("the other peer disappeared; stopped at tick {}", self.clock.tick())
                }
                GgrsEvent::DesyncDetected { frame, .. } => {
                    bail!("the peers' states differ at tick {frame}")
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let ahead = f64::from(self.session.frames_ahead());
        self.clock.set_slew(Slew::from_f64(1.0 - (0.02 * ahead).clamp(-0.05, 0.05))?);

        let delta = self.clock.measure_frame();
        let plan = self.clock.plan(delta);
        let before = self.clock.tick();
        for _ in 0..plan.wanted.min(plan.budget).get() {
            let (Role { seed, player, .. }, tick) = (self.role, self.clock.tick());
            self.session.add_local_input(player, game::buttons(seed, player, tick))?;
            self.session.advance_frame()?.into_iter().try_for_each(|request| self.obey(request))?;
            // GGRS asks for no new tick while the other peer is too far behind.
            if self.clock.tick() == tick {
                break;
            }
        }
        // Net ticks: replayed ones are not new, and GGRS runs none while too far ahead.
        self.clock.settle(before.until(self.clock.tick()));
        Ok(())
    }

    fn obey(&mut self, request: GgrsRequest<Config>) -> Result<()> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                // Without a checksum, GGRS silently detects no desync.
                let digest = self.game.digest();
                cell.save(frame, Some(self.game.clone()), Some(digest.into()));
                // A rollback saves it again, so the last digest is the confirmed one.
                if self.clock.tick() == CHECKED {
                    self.digest = Some(digest);
                }
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                self.game = cell.load().context("GGRS asked for a state that was not saved")?;
                self.clock.rewind(Tick::new(frame.try_into()?));
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                let buttons = [inputs[0].0, inputs[1].0];
                self.clock.commit_step(&mut step_fn(|step| self.game.step(step, buttons)));
            }
        }
        Ok(())
    }
}
