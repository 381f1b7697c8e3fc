use std::fmt;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use tickwarp::PresentationInstant;
use tickwarp::present::{CueReader, Cues};

use crate::now::{Detour, Now};
use crate::parts::{Change, Part};

/// Raises a cue in a fixed system: a sound, a spark, a rumble. It comes out as a message in the
/// first frame whose picture shows that tick, and not a tick early.
///
/// Register it with [`add_cue`](crate::TickwarpAppExt::add_cue). Cues are kept for 10 s of
/// simulation time, and at most 4,096, so a high warp loses some. A jump drops those that wait,
/// and a rollback sends none twice.
///
/// ```
/// use {bevy_app::prelude::*, bevy_ecs::prelude::*};
/// use bevy_tickwarp::prelude::*;
///
/// #[derive(Message, Clone, PartialEq)]
/// struct Bang;
///
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, TickwarpPlugin::default()));
/// # app.insert_resource(bevy_time::TimeUpdateStrategy::FixedTimesteps(1)).update();
/// app.add_cue::<Bang>().add_systems(FixedUpdate, |mut bangs: CueWriter<Bang>| bangs.raise(Bang));
/// app.update();
/// assert!(app.world().resource::<Messages<Bang>>().is_empty()); // the picture is a tick behind
/// app.update();
/// assert_eq!(app.world().resource::<Messages<Bang>>().len(), 1);
/// ```
#[derive(SystemParam)]
pub struct CueWriter<'w, E: Message> {
    now: Res<'w, Now>,
    #[system_param(validation_message = "this cue is not registered: call `app.add_cue`")]
    raised: ResMut<'w, Raised<E>>,
}

impl<E: Message> CueWriter<'_, E> {
    /// Raises `cue` in this step. Outside a tick, as in an observer of a despawn in `Update`, it
    /// comes out with the next picture.
    pub fn raise(&mut self, cue: E) {
        match (self.now.cause(), self.now.detour) {
            (Some(step), None | Some(Detour::Travel)) => self.raised.cues.raise(step, cue),
            (None, None) => self.raised.at_once.push(cue),
            _ => {}
        }
    }
}

impl<E: Message> fmt::Debug for CueWriter<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CueWriter").finish_non_exhaustive()
    }
}

#[derive(Resource)]
pub(crate) struct Raised<E: Message> {
    cues: Cues<E>,
    at_once: Vec<E>,
}

impl<E: Message> Default for Raised<E> {
    fn default() -> Self {
        Self { cues: Cues::new(), at_once: Vec::new() }
    }
}

pub(crate) struct Sender<E> {
    reader: CueReader<E>,
    reached: Vec<E>,
}

impl<E> Default for Sender<E> {
    fn default() -> Self {
        Self { reader: CueReader::new(), reached: Vec::new() }
    }
}

impl<E: Message + Clone + PartialEq> Part for Sender<E> {
    fn follow(&mut self, world: &mut World, change: Change) {
        match change {
            Change::Jump { .. } | Change::Load => *world.resource_mut() = Raised::<E>::default(),
            Change::Rollback(_) if world.resource::<Now>().detour == Some(Detour::Recording) => {}
            Change::Rollback(to) => world.resource_mut::<Raised<E>>().cues.forget_from(to),
            Change::Rate(_) => {}
        }
    }

    fn draw(&mut self, world: &mut World, at: PresentationInstant) {
        let mut raised = world.resource_mut::<Raised<E>>();
        self.reached.append(&mut raised.at_once);
        self.reached.extend(self.reader.read(&raised.cues, at));
        if !self.reached.is_empty() {
            world.write_message_batch(self.reached.drain(..));
        }
    }
}
