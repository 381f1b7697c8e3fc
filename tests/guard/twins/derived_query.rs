pub type Drawn<'a> = (&'a f64,);

pub fn draw(view: &tickwarp::hecs::WorldView) {
    view.query::<Drawn>();
}

fn main() {}
