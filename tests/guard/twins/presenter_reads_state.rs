use tickwarp::*;

pub fn draw(x: &Interpolated<f64>, at: PresentationInstant) -> f64 {
    x.sample(at)
}

fn main() {}
