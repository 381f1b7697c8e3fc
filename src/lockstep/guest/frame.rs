//! One frame of a guest: the host's records go onto the tape, and the world runs along it.

use alloc::string::ToString;
use core::mem;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::capacity::Work;
use super::replica::Replica;
use super::state::Guest;
use super::status::{Desync, Phase};
use crate::lockstep::record::{Record, Shared};
use crate::pacing::{WORK_BUDGET, WorkWatch};
use crate::present::PresentationInstant;
use crate::session::file::{self, State, take};
use crate::session::packed::Packed;
use crate::session::{Error, Save};
use crate::sim::{FixedStepper, Input, InputHandler};
use crate::source::TimeSource;
use crate::time::{BILLION, Moment, Tick, Ticks};

/// # A frame
impl<W, A, S> Guest<W, A, S>
where
    W: FixedStepper + InputHandler<Shared<A>> + Save,
    A: Clone + Serialize + DeserializeOwned,
    S: TimeSource,
{
    /// Runs a frame, and gives the instant to draw [`world`](Self::world) at. It is `None` until the
    /// guest has first joined. The frame of each join is a [cut](PresentationInstant::is_cut).
    ///
    /// It steps for at most 25 ms. If that is not enough, the host slows down.
    pub fn advance(&mut self) -> Option<PresentationInstant> {
        let now = self.now();
        let delta = now.since(self.last_frame.replace(now).unwrap_or(now));
        self.capacity.end_a_frame(delta);
        let target = self.connection.moment_to_show(now).unwrap_or_default();

        self.replica.iter_mut().for_each(|replica| replica.begin_a_frame(delta));
        let (mut save, has_shown_the_end) =
            (self.read_records(), mem::take(&mut self.has_shown_the_end));
        if save.is_some() && (self.report.saves == 0 || has_shown_the_end) {
            self.load_the_save();
            self.replica.iter_mut().for_each(|replica| replica.begin_a_frame(delta));
            save = self.read_records();
        }
        if let Some(save) = save.filter(|_| self.report.saves > 0) {
            // The old world is drawn there once, so that its last sounds are heard.
            self.has_shown_the_end = self.run_to(save.into());
        } else if self.report.saves > 0 && self.refusal.is_none() {
            self.run_to(target);
        }
        self.replica.as_mut().map(Replica::draw)
    }

    /// Reads up to the next save, and gives its tick.
    fn read_records(&mut self) -> Option<Tick> {
        let records = &mut self.connection.records;
        let mut replica = self.replica.as_mut().filter(|_| self.report.saves > 0);
        while let Some(mut bytes) = records.peek().filter(|_| self.refusal.is_none()) {
            match (take(&mut bytes), &mut replica) {
                (Ok(Record::Save { tick }), replica) => {
                    replica.iter_mut().for_each(|replica| replica.complete(tick));
                    return Some(tick);
                }
                (Ok(Record::TooLarge), _) => self.refusal = Some(Phase::SaveTooLarge),
                (_, None) => {}
                (_, Some(replica)) if replica.is_full() => return None,
                (Ok(Record::Digest { tick, value }), Some(replica)) => {
                    replica.add_a_digest(tick, u64::from_le_bytes(value), &self.world);
                }
                (head, Some(replica)) => match (head, Packed::of_bytes(bytes)) {
                    (Ok(Record::Input { tick, billionths }), event)
                        if u64::from(billionths) < BILLION
                            && event.unpack::<Shared<A>>().is_ok() =>
                    {
                        replica.add_an_input(Input::within(tick, billionths, event));
                    }
                    // As from a build with other actions. A save will have what it did.
                    _ => replica.differs = true,
                },
            }
            records.pop();
        }
        let until = self.connection.complete_until();
        replica.zip(until).into_iter().for_each(|(replica, until)| replica.complete(until));
        None
    }

    /// Says whether it got there.
    fn run_to(&mut self, target: Moment) -> bool {
        let Some(replica) = &mut self.replica else { return true };
        let (start, work) = (self.source.now(), self.capacity.work);
        let mut watch =
            WorkWatch::start(&self.source, start, WORK_BUDGET.saturating_sub(work.time));
        let (steps, behind) =
            replica.run_to::<W, Shared<A>>(target, &mut self.world, || watch.allows_a_step());
        self.capacity.work = Work {
            steps: work.steps + steps.get(),
            time: work.time + self.source.now().saturating_sub(start),
            fell_short: behind > Ticks::ZERO,
        };
        (self.report.tick, self.report.behind) = (replica.now().tick(), behind);
        if replica.differs && !mem::replace(&mut self.report.differs, true) {
            self.desyncs = self.desyncs.saturating_add(1);
        }
        behind == Ticks::ZERO
    }

    fn load_the_save(&mut self) {
        match self.read_the_save() {
            Ok((world, replica, witness)) => {
                let (time, own) = (replica.now(), mem::replace(&mut self.world, world));
                self.desync = witness.map(|host| Desync { time, own, host }).or(self.desync.take());
                (self.replica, self.joined) = (Some(replica), Some(self.connection.game));
                self.joins = self.joins.saturating_add(1);
                (self.report.saves, self.report.differs) =
                    (self.report.saves.saturating_add(1), false);
            }
            Err(Error::World(cause)) => self.refusal = Some(Phase::SaveRefused(cause.to_string())),
            Err(cause) => self.refusal = Some(Phase::SaveRefused(cause.to_string())),
        }
        self.connection.records.pop();
    }

    /// It gives a second copy of the world if the old one differs.
    fn read_the_save(&self) -> Result<(W, Replica, Option<W>), Error> {
        let mut bytes = self.connection.records.peek().expect("a save is next");
        take::<Record>(&mut bytes)?;
        let State { clock, is_open, world, .. } = file::read::<Shared<A>>(bytes)?.0;
        let load = || self.world.load(world).map_err(Error::World);
        Ok((load()?, Replica::new(clock, is_open), self.report.differs.then(load).transpose()?))
    }
}
