//! A player of the colony, on mock time.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::ProgressBar;
use tickwarp::prelude::*;

use crate::rules::farms::Farm;
use crate::rules::{Colony, Order, RATE, new_colony};

pub struct Player {
    pub session: Session<Colony, (), Order, ManualSource>,
    time: ManualSource,
    frame: Duration,
    warp: TimeScale,
}

impl Player {
    /// The game is paused, so it stands wherever a warp or a seek ends.
    pub fn new(settlers: u32, fps: u32, warp: TimeScale) -> Self {
        let time = ManualSource::new();
        let mut session = Session::new(new_colony(settlers), time.clone(), RATE);
        session.set_paused(true);
        Self { session, time, frame: Duration::from_secs(1) / fps, warp }
    }

    /// Builds a farm while time stands, warps until its harvest, and looks back.
    pub fn farm(&mut self) -> Result<()> {
        self.play_until(Tick::ZERO + RATE.ticks_in(Duration::from_secs(10)))?;
        self.tell("Paused");
        self.session.input(Control::Event(Order::BuildFarm { place: [3, 4] }))?;
        self.tell("Built a farm");

        self.session.warp_to(Tick::MAX, self.warp);
        while !self.frame()?.halted {}
        self.tell("Warped until the harvest");

        let harvest = self.session.time().tick();
        for (tick, what) in [
            (harvest - Ticks::ONE, "Looked back a tick"),
            (Tick::ZERO, "Looked back to the start"),
            (harvest, "Came back"),
        ] {
            self.session.seek(tick);
            while !self.frame()?.arrived {}
            self.tell(what);
        }
        println!();
        Ok(())
    }

    /// Warps there, through any halts.
    pub fn play_until(&mut self, end: Tick) -> Result<()> {
        while self.session.time().tick() < end {
            self.session.warp_to(end, self.warp);
            while !self.session.status().paused {
                self.frame()?;
            }
        }
        Ok(())
    }

    /// Opens the game anew, on the real clock. Each turn of the loop is a frame of a loading screen.
    pub fn make_up_for(&mut self, away: Duration) -> Result<()> {
        let mut session = Session::<_, (), Order>::new(new_colony(0), InstantSource::new(), RATE);
        session.load(&self.session.save_replay())?;
        let (ticks, started, mut frames) = (RATE.ticks_in(away), Instant::now(), 0);
        let (end, bar) = (session.time().tick() + ticks, ProgressBar::new(ticks.get()));
        while session.time().tick() < end {
            session.warp_to(end, TimeScale::MAX);
            bar.inc(session.advance()?.ran().get());
            frames += 1;
        }
        bar.finish();
        let (hours, secs) = (away.as_secs_f64() / 3600.0, started.elapsed().as_secs_f64());
        println!(
            "Made up for {hours:.2} hours ({ticks} ticks) in {secs:.2} s and {frames} frames.\n"
        );
        Ok(self.session.load(&session.save_replay())?)
    }

    fn frame(&mut self) -> Result<FrameReport> {
        self.time.advance(self.frame);
        Ok(self.session.advance()?)
    }

    fn tell(&self, what: &str) {
        let mut farms = self.session.world().world().query::<&Farm>();
        let harvests: Vec<_> = farms.iter().map(|farm| farm.harvests).collect();
        let (tick, count, sum) =
            (self.session.time().tick(), harvests.len(), harvests.iter().sum::<u64>());
        println!("{what:<26} tick {:>4}   farms {count}   harvests {sum}", tick.get());
    }
}
