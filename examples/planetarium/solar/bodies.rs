//! Mean sizes and mean orbital elements. Those of the planets and the Moon are for J2000, against
//! the ecliptic. Those of Phobos, Deimos and Io are for other epochs, and against planes near their
//! planets' equators. They are used here as if they were like the rest. So those three have their
//! true sizes and speeds, but are not where they were on any date.

use super::orbit::Elements;

const KM: f64 = 1e3;
const AU: f64 = 149_597_870_700.0;

pub struct Facts {
    pub name: &'static str,
    pub radius: f64,
    /// The gravitational parameter, for what orbits it.
    pub gm: f64,
    /// The name of what it orbits, and how.
    pub orbit: Option<(&'static str, Elements)>,
}

const fn around(
    centre: &'static str,
    a: f64,
    e: f64,
    degrees: [f64; 4],
) -> Option<(&'static str, Elements)> {
    let [inclination, ascending_node, periapsis, mean_anomaly] = degrees;
    Some((
        centre,
        Elements {
            semi_major_axis: a,
            eccentricity: e,
            inclination,
            ascending_node,
            periapsis,
            mean_anomaly,
        },
    ))
}

/// Each comes after what it orbits.
#[rustfmt::skip]
pub const BODIES: [Facts; 8] = [
    Facts { name: "Sun",     radius: 695_700.0 * KM, gm: 1.327_124e20, orbit: None },
    Facts { name: "Mars",    radius: 3_389.5 * KM,   gm: 4.282_837e13, orbit: around("Sun", 1.523_710 * AU, 0.093_39, [1.850, 49.560, 286.497, 19.390]) },
    Facts { name: "Phobos",  radius: 11.27 * KM,     gm: 7.09e5,       orbit: around("Mars", 9_376.0 * KM, 0.015_1, [1.075, 207.784, 150.057, 91.059]) },
    Facts { name: "Deimos",  radius: 6.2 * KM,       gm: 9.6e4,        orbit: around("Mars", 23_458.0 * KM, 0.000_2, [1.788, 24.525, 260.729, 325.329]) },
    Facts { name: "Earth",   radius: 6_371.0 * KM,   gm: 3.986_004e14, orbit: around("Sun", 1.000_003 * AU, 0.016_71, [0.0, 0.0, 102.938, 357.527]) },
    Facts { name: "Moon",    radius: 1_737.4 * KM,   gm: 4.902_8e12,   orbit: around("Earth", 384_400.0 * KM, 0.055_4, [5.16, 125.08, 318.15, 135.27]) },
    Facts { name: "Jupiter", radius: 69_911.0 * KM,  gm: 1.266_865e17, orbit: around("Sun", 5.202_887 * AU, 0.048_39, [1.304, 100.474, 274.255, 19.668]) },
    Facts { name: "Io",      radius: 1_821.6 * KM,   gm: 5.959_9e12,   orbit: around("Jupiter", 421_800.0 * KM, 0.004_1, [0.036, 43.977, 84.129, 342.021]) },
];

/// A ship 300 km above Mars.
pub const SHIP: Facts = Facts {
    name: "Ship",
    radius: 20.0,
    gm: 0.0,
    orbit: around("Mars", 3_689.5 * KM, 0.001, [15.0, 0.0, 0.0, 0.0]),
};

/// One turn of Mars, in seconds.
pub const MARS_DAY: f64 = 88_642.66;
