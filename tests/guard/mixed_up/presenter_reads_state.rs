use tickwarp::*;

pub fn draw(x: &Interpolated<f64>, at: PresentationInstant) -> f64 {
    *x.get(at)
}

fn main() {}
