//! What a session holds, and reading it.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::ops::RangeInclusive;

use super::file::State;
use super::packed::Packed;
use super::{Error, Save};
use crate::clock::{ClockBuilder, ClockStatus, SimulationClock};
use crate::input::ControlQueue;
use crate::pacing::WORK_BUDGET;
use crate::present::{Presentation, PresentationInstant};
use crate::replay::SeekProgress;
use crate::replay::past::{Past, Place};
use crate::replay::tape::Tape;
use crate::sim::GameClock;
use crate::source::{DefaultSource, TimeSource};
use crate::time::{Moment, SimTime, Tick, TickRate, Ticks, TimeScale};

const DEFAULT_MEMORY: usize = 64_000_000;

/// One game on one machine: its world, its clock, its input and its past.
///
/// Tell it what the player did with [`input`](Self::input), call [`advance`](Self::advance) once a
/// frame, and draw [`world`](Self::world) at [`render_time`](Self::render_time). `B` names the
/// game's buttons and axes, and `E` its commands.
///
/// The player has a *standing choice* of pause and speed. A *trip* is a warp to a tick, a rewind, a
/// seek or a single step. It runs also in a pause, and leaves the standing choice as it was.
///
/// ```
/// use std::{error::Error, time::Duration};
/// use tickwarp::prelude::*;
///
/// #[derive(Default, serde::Serialize, serde::Deserialize)]
/// struct Town { houses: u64, rent: u64 }
///
/// impl InputHandler<Control<(), u64>> for Town {
///     fn handle(&mut self, input: Input<Control<(), u64>>, _: &mut Step) {
///         if let Control::Event(houses) = input.into_event() { self.houses += houses; }
///     }
/// }
///
/// impl FixedStepper for Town {
///     fn step(&mut self, _: &mut Step) { self.rent += self.houses; }
/// }
///
/// impl Save for Town {
///     fn save(&self) -> Vec<u8> { postcard::to_stdvec(self).unwrap() }
///     fn load(&self, bytes: &[u8]) -> Result<Self, Box<dyn Error + Send + Sync>> { Ok(postcard::from_bytes(bytes)?) }
/// }
///
/// let time = ManualSource::new();
/// let mut session = Session::new(Town::default(), time.clone(), TickRate::HZ_60);
/// session.set_paused(true);
/// session.input(Control::Event(3))?;
/// assert_eq!(session.world().houses, 3); // built while time stands
///
/// session.warp_to(Tick::new(100), TimeScale::of(1000.0));
/// time.advance(Duration::from_millis(16));
/// session.advance()?;
/// assert_eq!((session.world().rent, session.status().paused), (300, true));
///
/// session.seek(Tick::new(40));
/// session.advance()?;
/// assert_eq!(session.world().rent, 120);
/// # Ok::<(), tickwarp::session::Error>(())
/// ```
pub struct Session<W, B, E = (), S = DefaultSource> {
    pub(super) world: W,
    /// It is paused during a trip that it does not drive.
    pub(super) clock: SimulationClock<S>,
    pub(super) queue: ControlQueue<B, E>,
    pub(super) past: Past<Packed, Box<[u8]>>,
    pub(super) choice: Choice,
    pub(super) trip: Option<Trip>,
    /// For the sake of a lockstep host's slowest player.
    pub(super) speed_limit: Option<TimeScale>,
    /// What was asked for during a trip that must arrive first.
    pub(super) then: Then,
    pub(super) detour: Option<Detour<W>>,
    /// The buttons that went down in this pause, and that the world has not been told of.
    pub(super) untold: Vec<B>,
    /// Where the past that came from a file ends.
    pub(super) loaded_until: Option<Tick>,
    /// Where a replay that is being watched pauses.
    pub(super) watched_until: Option<Tick>,
    /// From a call that has no result of its own, for the next frame.
    pub(super) error: Option<Error>,
}

/// The player's standing choice.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Choice {
    pub paused: bool,
    pub scale: TimeScale,
}

impl Choice {
    fn stands(self) -> bool {
        self.paused || self.scale == TimeScale::ZERO
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Trip {
    Warp {
        target: Tick,
        scale: TimeScale,
    },
    Steps(Ticks),
    Seek {
        target: Tick,
        progress: SeekProgress,
    },
    /// `shown` is filled in as it begins.
    Rewind {
        speed: TimeScale,
        shown: Moment,
    },
    /// The end of a rewind, on its way to a whole tick.
    Landing {
        tick: Tick,
        /// A seek that must wait for a branch there. What else was asked for waits for that seek.
        then_seeks: Option<Tick>,
    },
}

impl Trip {
    pub fn seek(target: Tick) -> Self {
        Self::Seek { target, progress: SeekProgress { done: Ticks::ZERO, left: Ticks::ONE } }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Then {
    pub branches: bool,
    pub trip: Option<Trip>,
}

/// A second world, which plays from a far keyframe while the picture stands.
pub(super) struct Detour<W> {
    pub world: W,
    pub place: Place,
    pub clock: GameClock,
    pub target: Moment,
}

pub(super) fn new_past(first: &State<'_>, memory: usize) -> Past<Packed, Box<[u8]>> {
    let tick = first.position().tick;
    Past::of_parts(Tape::new(Packed::heap_bytes), first.stored(tick), None, tick, memory)
        .with_digests()
}

impl<W: Save, B, E, S: TimeSource> Session<W, B, E, S> {
    /// A session at tick 0, which runs at 1×. Its wall time starts at what `source` reads now.
    pub fn new(world: W, source: S, rate: TickRate) -> Self {
        let builder = ClockBuilder::new(rate).smoothing(true).max_step_rate(u64::MAX);
        let clock = builder.work_budget(WORK_BUDGET).build(source).expect("no limit is zero");
        let first =
            State { clock: clock.game_clock(), is_open: false, inputs: 0, world: &world.save() };
        Self {
            past: new_past(&first, DEFAULT_MEMORY),
            world,
            clock,
            queue: ControlQueue::new(),
            choice: Choice::default(),
            trip: None,
            speed_limit: None,
            then: Then::default(),
            detour: None,
            untold: Vec::new(),
            loaded_until: None,
            watched_until: None,
            error: None,
        }
    }
}

impl<W, B, E, S: TimeSource> Session<W, B, E, S> {
    /// Sets the memory for the past: its keyframes, inputs and digests. The default is 64 MB.
    ///
    /// When that is full, the older keyframes are thinned, and then the oldest past is forgotten. One
    /// keyframe always stays, and so does all that lies ahead. A rewind also holds a second world.
    #[must_use]
    pub fn with_memory(mut self, bytes: usize) -> Self {
        self.past.set_budget(bytes);
        self
    }

    /// Changes the limits of its clock. By default it smooths, has no step ceiling, and steps for at
    /// most 25 ms a frame. That work budget also holds for a seek and a rewind.
    ///
    /// # Errors
    /// If a limit is zero.
    pub fn with_limits(
        mut self,
        change: impl FnOnce(ClockBuilder) -> ClockBuilder,
    ) -> Result<Self, Error> {
        self.clock.set_limits(change(self.clock.limits()))?;
        Ok(self)
    }

    /// The world, to draw it. Only input changes it.
    pub fn world(&self) -> &W {
        &self.world
    }

    /// The instant that this frame shows.
    pub fn render_time(&self) -> PresentationInstant {
        self.clock.render_time()
    }

    /// The world's time.
    pub fn time(&self) -> SimTime {
        self.clock.time()
    }

    /// Has `presentation` place its part of the frame.
    pub fn present(&self, presentation: &mut (impl Presentation<W> + ?Sized)) {
        self.clock.present(&self.world, presentation);
    }

    /// The pause and speed that are in force, with the clock's other figures. In a warp and in a
    /// rewind, those are the trip's.
    pub fn status(&self) -> ClockStatus {
        let status = ClockStatus { time_scale: self.asked_scale(), ..self.clock.status() };
        match self.trip {
            None | Some(Trip::Warp { .. }) => status,
            Some(Trip::Rewind { speed, shown }) => {
                let stands = self.detour.is_some() || shown <= self.past.start().tick().into();
                let achieved = if stands { 0.0 } else { speed.as_f64() };
                ClockStatus {
                    paused: false,
                    time_scale: speed,
                    achieved_time_scale: achieved,
                    average_time_scale: achieved,
                    ..status
                }
            }
            Some(_) => ClockStatus { paused: self.choice.paused, ..status },
        }
    }

    /// The ticks that a [`seek`](Self::seek) can go to.
    pub fn held(&self) -> RangeInclusive<Tick> {
        self.past.start().tick()..=self.past.end().tick()
    }

    /// Whether it is at the end of what is held, and is not seeking or rewinding. Only then does
    /// input reach the world.
    pub fn is_live(&self) -> bool {
        self.time() == self.past.end() && !self.is_going_back()
    }

    /// How far a seek has come, while there is one.
    pub fn seek_progress(&self) -> Option<SeekProgress> {
        match self.trip? {
            Trip::Seek { progress, .. } => Some(progress),
            _ => None,
        }
    }

    pub(super) fn asked_scale(&self) -> TimeScale {
        match self.trip {
            Some(Trip::Warp { scale, .. }) => scale,
            _ => self.choice.scale,
        }
    }

    pub(super) fn scale_in_force(&self) -> TimeScale {
        self.asked_scale().min(self.speed_limit.unwrap_or(TimeScale::MAX))
    }

    pub(crate) fn is_going_back(&self) -> bool {
        matches!(self.trip, Some(Trip::Seek { .. } | Trip::Rewind { .. } | Trip::Landing { .. }))
    }

    /// Whether input counts as given in a pause. It does so too while a single step waits for its frame.
    pub(super) fn takes_input_as_in_a_pause(&self) -> bool {
        self.stands() || matches!(self.trip, Some(Trip::Steps(_))) && self.choice.stands()
    }

    /// Whether no tick is to run, by the player's wish.
    pub(crate) fn stands(&self) -> bool {
        match self.trip {
            None => self.choice.stands(),
            Some(Trip::Warp { scale, .. }) => scale == TimeScale::ZERO,
            Some(_) => false,
        }
    }
}

impl<W: fmt::Debug, B, E, S: TimeSource> fmt::Debug for Session<W, B, E, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session")
            .field("world", &self.world)
            .field("time", &self.time())
            .field("held", &self.held())
            .field("choice", &self.choice)
            .field("trip", &self.trip)
            .finish_non_exhaustive()
    }
}
