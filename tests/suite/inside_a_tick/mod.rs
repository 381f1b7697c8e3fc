mod mouse;
mod recipes;
mod times;
