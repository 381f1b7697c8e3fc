//! A camera that follows one body.

use glam::DVec3;
use hecs::Entity;
use tickwarp::{Presentation, PresentationInstant, SimTime};

use super::orbit::Rails;
use super::{Position, SolarView, component};

/// It is placed from the target's orbit, while bodies are drawn from their interpolated state.
/// So if the two agree, that is measured and not true by construction.
pub struct FollowCamera {
    pub target: Entity,
    /// The mistake, made on purpose. A presentation is given no tick time, so it has to be
    /// carried in by hand each frame.
    pub smuggled_tick_time: Option<SimTime>,
    pub position: DVec3,
}

impl FollowCamera {
    pub fn new(target: Entity) -> Self {
        Self { target, smuggled_tick_time: None, position: DVec3::ZERO }
    }

    /// Where `body` is drawn, in metres from the centre of the frame.
    pub fn place(&self, view: &SolarView, body: Entity, at: PresentationInstant) -> DVec3 {
        component::<Position>(view, body).0.sample(at) - self.position
    }
}

impl Presentation<SolarView> for FollowCamera {
    fn present(&mut self, view: &SolarView, at: PresentationInstant) {
        let rails = component::<Rails>(view, self.target);
        self.position = match self.smuggled_tick_time {
            None => rails.at_instant(at),
            Some(now) => rails.at_tick(now),
        };
    }
}
