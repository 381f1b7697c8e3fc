use std::cell::Cell;
use std::time::Duration;

use rstest::rstest;
use tickwarp::sync::FollowingSource;
use tickwarp::*;

use crate::common::*;

const FRAME: f64 = 1.0 / 144.0;

/// What the source reads in each frame of `secs`, when the song reads `song` of that frame.
fn follow(secs: usize, song: impl Fn(usize) -> f64) -> Vec<f64> {
    let frame = Cell::new(0);
    let source = FollowingSource::new(
        source_fn(|| Duration::from_secs_f64(song(frame.get()))),
        source_fn(|| Duration::from_secs_f64(77.0 + frame.get() as f64 * FRAME)),
    );
    let read = |index| {
        frame.set(index);
        source.now().as_secs_f64()
    };
    (0..144 * secs).map(read).collect()
}

fn in_steps(secs: f64, step: f64) -> f64 {
    (secs / step).floor() * step
}

#[rstest]
fn a_song_moves_in_every_frame_and_does_not_drift(
    #[values(128, 512, 4096, 12_000)] samples: u32,
    #[values(0.99, 1.0, 1.01)] speed: f64,
) {
    let (step, truth) = (f64::from(samples) / 48e3, |frame| frame as f64 * FRAME * speed);
    let read = follow(120, |frame| {
        in_steps(truth(frame), step) - if frame % 144 == 143 { 0.002 } else { 0.0 }
    });
    for frame in 1..read.len() {
        let moved = (read[frame] - read[frame - 1]) / FRAME;
        assert!((0.89..1.11).contains(&moved), "frame {frame} moved {moved}");
        assert!((read[frame] - truth(frame)).abs() < step.max(0.008), "frame {frame}");
    }
}

#[test]
fn it_stops_with_the_song_and_goes_on_with_it() {
    let truth = |frame: usize| (frame.min(144) + frame.saturating_sub(720)) as f64 * FRAME;
    let read = follow(8, |frame| in_steps(truth(frame), 0.01));
    assert!(read[200] == read[719] && read[719] < 1.08, "{}", read[719]);
    assert!(read.is_sorted() && (read[1151] - truth(1151)).abs() < 0.01);
}

#[test]
fn it_jumps_with_a_seek() {
    let truth = |frame: usize| frame as f64 * FRAME + if frame >= 144 { 60.0 } else { 0.0 };
    let read = follow(2, |frame| in_steps(truth(frame), 0.01));
    assert!((read[144] - truth(144)).abs() < 0.01);
}

#[test]
fn a_clock_on_it_runs_the_songs_ticks() {
    let (song, machine) = (ManualSource::new(), ManualSource::new());
    let mut clock =
        SimulationClock::new(FollowingSource::new(song.clone(), machine.clone()), hz(100));
    for frame in 1..=10_000 {
        machine.advance(ms(4));
        song.advance(ms(if frame % 5 == 0 { 20 } else { 0 }).mul_f64(1.005));
        clock.advance(&mut Stepping);
    }
    assert!(clock.tick().get().abs_diff(4020) <= 1, "{}", clock.tick());
}

#[rstest]
fn a_seek_that_is_held_stands(#[values(1, 2, 200)] at: usize, #[values(0.0, 0.001)] wobble: f64) {
    let read = follow(4, |frame| match frame {
        _ if frame < at => in_steps(frame as f64 * FRAME, 0.01),
        ..400 => 30.0 - wobble * (frame % 2) as f64,
        _ => 30.0 + in_steps((frame - 400) as f64 * FRAME, 0.01),
    });
    assert!(read[at..400].iter().all(|secs| (secs - 30.0).abs() <= wobble + 1e-9), "{read:?}");
    assert!((read[575] - 30.0 - 175.0 * FRAME).abs() < 0.003, "{}", read[575]);
}

#[test]
fn long_steps_that_wobble_leave_no_frame_still() {
    let wobble = |frame: usize| fastrand::Rng::with_seed(frame as u64).f64() * 0.001;
    let read = follow(60, |frame| 1.0 + in_steps(frame as f64 * FRAME, 0.25) - wobble(frame));
    assert!(read.windows(2).all(|pair| pair[1] - pair[0] > 0.89 * FRAME));
}

/// The manual's recipe, in which the song is paused and the clock is not.
#[rstest]
fn the_clock_keeps_its_place_through_a_count_in_and_pauses(#[values(128, 512)] buffer: u32) {
    let (count_in, latency, step) = (2.0, 0.03, f64::from(buffer) / 48e3);
    let (written, machine) = (Cell::new(0.0), ManualSource::new());
    let heard = |written: f64| (written - latency).max(0.0);
    let song = source_fn(|| Duration::from_secs_f64(heard(in_steps(written.get(), step))));
    let source = FollowingSource::new(song, machine.clone());
    let mut clock = ClockBuilder::new(hz(1000)).catch_up(Duration::MAX).build(source).unwrap();
    let mut play = |secs: f64, speed: f64| {
        for _ in 0..(secs / FRAME) as u32 {
            machine.advance(Duration::from_secs_f64(FRAME));
            written.set(written.get() + speed * FRAME);
            clock.advance(&mut Stepping);
        }
        clock.time().as_secs_f64() + clock.alpha() / 1000.0 - heard(written.get())
    };
    play(1.0, 0.0);
    assert!(play(count_in, 1.0).abs() < 0.002);
    for pause in 1..=20 {
        assert!(play(0.1 * f64::from(pause), 0.0) < 0.08);
        let error = play(2.0, 1.0);
        assert!(error.abs() < 0.002, "{error} s after pause {pause}");
    }
}
