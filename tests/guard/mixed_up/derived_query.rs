#[derive(hecs::Query)]
pub struct Drawn<'a> {
    pub height: &'a f64,
}

pub fn draw(view: &tickwarp::hecs::WorldView) {
    view.query::<Drawn>();
}

fn main() {}
