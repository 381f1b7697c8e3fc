//! Kepler orbits, in metres and seconds.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3};
use tickwarp::{PresentationInstant, SimTime};

/// The classical elements, with angles in degrees.
#[derive(Clone, Copy)]
pub struct Elements {
    pub semi_major_axis: f64,
    pub eccentricity: f64,
    pub inclination: f64,
    pub ascending_node: f64,
    pub periapsis: f64,
    pub mean_anomaly: f64,
}

/// An ellipse, held as the state at an epoch. Every later state is computed from that one and
/// never summed, which is what lets a world coast.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The gravitational parameter of the centre.
    pub gm: f64,
    pub epoch: SimTime,
    pub position: DVec3,
    pub velocity: DVec3,
}

impl Orbit {
    pub fn from_elements(gm: f64, elements: Elements, epoch: SimTime) -> Self {
        let Elements { semi_major_axis: a, eccentricity: e, .. } = elements;
        let plane = DQuat::from_rotation_z(elements.ascending_node.to_radians())
            * DQuat::from_rotation_x(elements.inclination.to_radians())
            * DQuat::from_rotation_z(elements.periapsis.to_radians());
        let at_periapsis = Self {
            gm,
            epoch,
            position: plane * DVec3::X * a * (1.0 - e),
            velocity: plane * DVec3::Y * (gm / a * (1.0 + e) / (1.0 - e)).sqrt(),
        };
        let (position, velocity) =
            at_periapsis.after(elements.mean_anomaly.to_radians() / (gm / a.powi(3)).sqrt());
        Self { position, velocity, ..at_periapsis }
    }

    /// Position and velocity, for the simulation.
    pub fn at_tick(&self, now: SimTime) -> (DVec3, DVec3) {
        self.after(now.secs_since(self.epoch))
    }

    /// Position, for a frame.
    pub fn at_instant(&self, at: PresentationInstant) -> DVec3 {
        self.after(at.secs_since(self.epoch)).0
    }

    pub fn semi_major_axis(&self) -> f64 {
        1.0 / (2.0 / self.position.length() - self.velocity.length_squared() / self.gm)
    }

    /// Position and velocity `secs` after the epoch, by Lagrange's f and g.
    pub fn after(&self, secs: f64) -> (DVec3, DVec3) {
        let (r0, a) = (self.position.length(), self.semi_major_axis());
        let mean_motion = (self.gm / a.powi(3)).sqrt();
        let (e_cos, e_sin) =
            (1.0 - r0 / a, self.position.dot(self.velocity) / (self.gm * a).sqrt());

        // Newton's method on Kepler's equation. Four rounds are ample for these near-circles.
        let mean = mean_motion * secs % TAU;
        let mut swept = mean;
        for _ in 0..4 {
            let (sin, cos) = swept.sin_cos();
            swept -= (swept - e_cos * sin + e_sin * (1.0 - cos) - mean)
                / (1.0 - e_cos * cos + e_sin * sin);
        }

        let (sin, cos) = swept.sin_cos();
        let r = a * (1.0 - e_cos * cos + e_sin * sin);
        let (f, g) = (1.0 - a / r0 * (1.0 - cos), (mean - swept + sin) / mean_motion);
        let (f_dot, g_dot) = (-(self.gm * a).sqrt() * sin / (r * r0), 1.0 - a / r * (1.0 - cos));
        (self.position * f + self.velocity * g, self.position * f_dot + self.velocity * g_dot)
    }
}

/// The orbits that lead from the Sun to a thing: none for the Sun, and two for a moon.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rails(pub Vec<Orbit>);

impl Rails {
    pub fn at_tick(&self, now: SimTime) -> DVec3 {
        self.0.iter().map(|orbit| orbit.at_tick(now).0).sum()
    }

    pub fn at_instant(&self, at: PresentationInstant) -> DVec3 {
        self.0.iter().map(|orbit| orbit.at_instant(at)).sum()
    }
}
