pub fn draw(view: &tickwarp::hecs::WorldView) {
    view.for_each_sorted::<&f64>(|_, _| ());
}

fn main() {}
