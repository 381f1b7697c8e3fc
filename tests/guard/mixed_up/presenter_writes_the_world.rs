pub fn draw(view: &tickwarp::hecs::WorldView) {
    view.for_each_sorted::<&mut f64>(|_, _| ());
}

fn main() {}
