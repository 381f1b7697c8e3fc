use bevy_input::gamepad::Gamepad;
use rstest::rstest;

use crate::common::*;

#[derive(Resource, Default)]
struct Presses(u32);

#[rstest]
fn each_press_of_a_gamepad_reaches_one_tick(#[values(3, 50)] millis: u64) {
    let mut app = app(50.0);
    let listen = |pad: FixedInput<GamepadButton>, mut presses: ResMut<Presses>| {
        assert_eq!(
            pad.any_pressed([GamepadButton::East, GamepadButton::South]),
            pad.pressed(GamepadButton::South)
        );
        presses.0 += u32::from(pad.just_pressed(GamepadButton::South));
    };
    app.init_resource::<Presses>()
        .add_fixed_input::<GamepadButton>()
        .add_systems(FixedUpdate, listen);
    let pads = [(); 2].map(|()| app.world_mut().spawn(Gamepad::default()).id());
    for index in 0..100 {
        let mut pad = app.world_mut().get_mut::<Gamepad>(pads[index / 10 % 2]).unwrap();
        pad.digital_mut().clear();
        match index % 10 {
            0 => pad.digital_mut().press(GamepadButton::South),
            2 => pad.digital_mut().release(GamepadButton::South),
            _ => {}
        }
        frame(&mut app, ms(millis));
    }
    assert_eq!(app.world().resource::<Presses>().0, 10);
}

#[test]
fn a_button_type_that_cannot_work_says_so_once() {
    testing_logger::setup();
    let mut app = app(50.0);
    frames(app.add_fixed_input::<GamepadAxis>(), 3, ms(20));
    let errors = logged_errors();
    assert!(
        errors.len() == 1
            && errors[0].contains("has no `ButtonInput<bevy_input::gamepad::GamepadAxis>`")
    );
}

#[rstest]
fn a_click_in_a_menu_can_be_discarded(#[values(false, true)] in_the_frame_of_the_click: bool) {
    use MouseButton::{Left, Right};

    #[derive(Resource, Default)]
    struct Seen(Vec<[bool; 4]>);

    let mut app = app(50.0);
    let look = |mouse: FixedInput<MouseButton>, mut seen: ResMut<Seen>| {
        seen.0.push([
            mouse.just_pressed(Left),
            mouse.pressed(Left),
            mouse.just_released(Right),
            mouse.pressed(Right),
        ]);
    };
    app.init_resource::<Seen>().init_resource::<ButtonInput<MouseButton>>();
    app.add_fixed_input::<MouseButton>().add_systems(FixedUpdate, look);
    let play = |app: &mut App, millis, act: fn(&mut ButtonInput<MouseButton>)| {
        let mut mouse = app.world_mut().resource_mut::<ButtonInput<MouseButton>>();
        mouse.clear();
        act(&mut mouse);
        frame(app, ms(millis));
    };
    let discard = |mouse: FixedInput<MouseButton>| mouse.discard();

    play(&mut app, 20, |mouse| mouse.press(Right));
    play(&mut app, 0, |mouse| mouse.release(Right));
    if in_the_frame_of_the_click {
        app.add_systems(PreUpdate, discard.run_if(run_once));
        play(&mut app, 20, |mouse| mouse.press(Left));
    } else {
        play(&mut app, 0, |mouse| mouse.press(Left));
        call(&mut app, discard);
        play(&mut app, 20, |_| {});
    }
    play(&mut app, 20, |mouse| mouse.release(Left));
    play(&mut app, 20, |mouse| mouse.press(Left));
    let seen = &app.world().resource::<Seen>().0[1..];
    assert_eq!(seen, [[false, false, true, false], [false; 4], [true, true, false, false]]);
}

#[test]
fn events_reach_one_tick_each_and_stop_coasts() {
    #[derive(Resource, Default)]
    struct Taken(Vec<(u64, char)>);

    let mut app = app(50.0);
    let take = |input: TickInput<char>, mut taken: ResMut<Taken>| {
        taken.0.extend(input.iter().map(|input| (input.tick().get(), *input.event())));
    };
    app.init_resource::<Taken>().add_tick_input::<char>().add_systems(FixedUpdate, take);
    app.add_coast_limit(|_: In<SimTime>| Ticks::MAX);
    call(&mut app, |mut input: InputWriter<char>| {
        assert_eq!((0..5000).filter(|_| input.push('x').is_ok()).count(), 4096);
        input.clear();
        input.push_for(Tick::new(777), 'c');
        input.push('a').and(input.push('b')).unwrap();
    });
    frames(&mut app, 3, ms(5));
    time::<Virtual>(&mut app).set_relative_speed(1000.0);
    frames(&mut app, 2, ms(20));
    assert_eq!(app.world().resource::<Taken>().0, [(0, 'a'), (0, 'b'), (777, 'c')]);
    assert_eq!(count(&app), 5);
}

#[test]
#[should_panic = "`InputWriter` was used in a fixed schedule"]
fn a_fixed_system_cannot_send_input() {
    let mut app = app(50.0);
    app.add_tick_input::<u8>().add_systems(FixedUpdate, |mut input: InputWriter<u8>| input.clear());
    frame(&mut app, ms(20));
}
