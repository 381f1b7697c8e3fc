//! What the app keeps of its timeline, and starting that anew.

use std::ops::Range;

use bevy_ecs::prelude::*;
use tickwarp::replay::Past;
use tickwarp::{Error, Tick, Ticks, TimeScale};

use super::game::Keyframe;
use super::{Delayed, Digest, Game, Saving};
use crate::clock::Clock;
use crate::follow::{Followed, follow};
use crate::input::Recorded;
use crate::now::Now;
use crate::parts::Parts;
use crate::states::GameStates;

/// A seek cannot be spread over frames, so keyframes are close unless they are costly.
const REGISTERED_SPACING: Ticks = Ticks::new(60);

const LIKELY_CAUSES: &str = "A tick probably reads what no save holds: a type that is not registered, an \
     entity with no `Saved`, a `Local`, `Added` or `Changed`, a message that is read a tick later, an \
     `Entity` field with no `#[entities]`, or the order of a query. Or saved state was changed outside \
     the ticks and the input handlers. `check_app` can tell more.";

pub(crate) type AppPast = Past<Recorded, Keyframe>;

#[derive(Resource)]
pub(crate) struct Timeline {
    pub saving: Saving,
    /// The one that it goes back to, after that of a recording.
    own_digest: Digest,
    budget_bytes: usize,
    spacing: Option<Ticks>,
    /// `None` while it is lent, before the first frame, and if the budget is too small.
    past: Option<Box<AppPast>>,
    span: Option<Range<Tick>>,
    pub has_a_recording: bool,
    pub fault: Option<Error>,
    pub rewind: Option<TimeScale>,
}

impl Timeline {
    pub fn add(world: &mut World, budget_bytes: usize, saving: Saving) {
        assert!(!world.contains_resource::<Self>(), "an app can have only one timeline");
        GameStates::set_up(world);
        Delayed::watch(world);
        Parts::uses(world).timeline = true;
        world.insert_resource(Self {
            saving,
            own_digest: saving.digest,
            budget_bytes,
            spacing: saving.is_registered().then_some(REGISTERED_SPACING),
            past: None,
            span: None,
            has_a_recording: false,
            fault: None,
            rewind: None,
        });
    }

    #[track_caller]
    pub fn of(world: &mut World) -> Mut<'_, Self> {
        world
            .get_resource_mut()
            .expect("the app has no timeline: call `app.add_rewind` or `app.add_timeline`")
    }

    pub fn set_spacing(&mut self, steps: Ticks) {
        self.spacing = Some(steps);
        self.past.iter_mut().for_each(|past| past.set_keyframe_spacing(steps));
    }

    pub fn span(world: &World) -> Option<Range<Tick>> {
        let timeline = world.get_resource::<Self>()?;
        let Range { start, end } = timeline.span.clone()?;
        Some(
            start..if timeline.past.is_some() {
                end
            } else {
                end.max(world.resource::<Now>().time.tick())
            },
        )
    }

    /// Follows the clock, and starts anew if that has moved.
    pub fn follow(world: &mut World) {
        if follow(world) && Parts::used(world).timeline {
            world.resource_mut::<Followed>().has_moved = false;
            Self::start(world);
        }
    }

    fn start(world: &mut World) {
        let timeline = world.resource::<Self>();
        let (budget_bytes, spacing) = (timeline.budget_bytes, timeline.spacing);
        let mut saving = Saving { digest: timeline.own_digest, ..timeline.saving };

        let clock = world.resource_mut::<Clock>().lend();
        let past = Past::new(&mut Game { world, saving: &mut saving }, &clock, budget_bytes);
        world.resource_mut::<Clock>().give_back(clock);
        let past = past.inspect_err(|error| log::error!("the app has no timeline: {error}"));

        let mut timeline = Self::of(world);
        (timeline.past, timeline.span, timeline.fault, timeline.rewind) =
            (None, None, past.as_ref().err().copied(), None);
        timeline.has_a_recording = false;
        if let Ok(mut past) = past {
            spacing.into_iter().for_each(|steps| past.set_keyframe_spacing(steps));
            timeline.give_back(
                Box::new(if saving.is_registered() { past.with_digests() } else { past }),
                saving,
            );
        }
    }

    pub fn lend(&mut self) -> Option<(Box<AppPast>, Saving)> {
        Some((self.past.take()?, self.saving))
    }

    pub fn give_back(&mut self, past: Box<AppPast>, saving: Saving) {
        (self.span, self.fault) =
            (Some(past.start().tick()..past.end().tick()), past.fault().or(self.fault));
        (self.past, self.saving) = (Some(past), saving);
    }

    /// Notes and logs an error of playing the past again, with its likely cause if it has none.
    pub fn explain(&mut self, error: Error) -> Error {
        let error = match error {
            Error::ReplayDiverged { tick, .. } if !self.has_a_recording => {
                Error::Unrepeatable { tick, cause: LIKELY_CAUSES }
            }
            Error::ReplayDiverged { .. }
            | Error::Unrepeatable { .. }
            | Error::KeyframeRefused { .. } => error,
            _ => return error,
        };
        if self.fault.replace(error) != Some(error) {
            log::error!("{error}");
        }
        error
    }
}
