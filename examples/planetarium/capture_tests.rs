use std::time::Duration;

use anyhow::Result;

use crate::capture::{self, Frame};

fn read(bytes: &[u8], app: Option<&str>, with_shown_at: bool) -> Result<Vec<Frame>> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, bytes)?;
    capture::read(file.path(), app, with_shown_at)
}

fn parsed(bytes: &[u8]) -> Result<Vec<Frame>> {
    read(bytes, None, false)
}

#[rstest::rstest]
#[case::clean(b"delta_ns,shown_at_ns\n16000000,5\n17000000,\n")]
#[case::spreadsheet(b"\xEF\xBB\xBF\"Delta_NS\",shown_at_ns\r\n16000000,5\r\n,\r\n 17000000 ,\r\n")]
#[case::semicolons(b"delta_ns;shown_at_ns\n1.6E+07;5\n17000000.0;\n")]
#[case::title(
    b"Frames, in delta_ns\r\n// a,delta_ns\r\n\r\ndelta_ns;x\r\n16000000;1\r\n17000000;2"
)]
#[case::other_columns(b"frame,delta_ns\n1,16000000\n\n2,17000000")]
#[case::utf16(&"\u{FEFF}delta_ns\n16000000\n17000000\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>())]
fn saved_forms_read_alike(#[case] bytes: &[u8]) {
    let millis: Vec<_> = parsed(bytes).unwrap().iter().map(|frame| frame.0.as_millis()).collect();
    assert_eq!(millis, [16, 17]);
}

#[rstest::rstest]
#[case("", "line 1: expected a header")]
#[case("ms,shown\n16,5\n", "line 1: expected a header with a `delta_ns` column")]
#[case("A title\n\ndelta_ns\n5e6\nsoon\n", "line 5: `delta_ns` is")]
#[case("MsBetweenPresents\n16\n\"16,7\"\n", "line 3: `MsBetweenPresents` is \"16,7\"")]
#[case("delta_ns\n", "no frames")]
#[case("delta_ns\n16000000\n\n-5\n", "line 4: `delta_ns` is \"-5\"")]
#[case("delta_ns\r\n16000000\r\nsoon\r\n", "line 3: `delta_ns` is \"soon\"")]
#[case("delta_ns\n16,000,000\n", "line 2: it has 3 fields")]
#[case("delta_ns\n16\n17\n", "in nanoseconds?")]
fn a_fault_names_its_cause_and_line(#[case] text: &str, #[case] expected: &str) {
    let message = format!("{:#}", parsed(text.as_bytes()).unwrap_err());
    assert!(message.contains(expected), "{message}");
}

const PRESENTS: &str = "//GPU=some, card
Application,ProcessID,SwapChainAddress,msBetweenPresents,MsInPresentAPI,MsUntilDisplayed
Game.exe,7,0xB,9,1,5
Game.exe,7,0xA,10,1,5
dwm.exe,1,0xA,3,0,2
Game.exe,7,0xA,10,2,5
Game.exe,7,0xA,20,1,NA
Game.exe,7,0xA,10,NA,0
Game.exe,7,0xA,10,1,4
";

fn in_millis(frames: Result<Vec<Frame>>) -> Vec<(u128, Option<u128>)> {
    let millis = |time: Duration| time.as_millis();
    frames.unwrap().into_iter().map(|(delta, shown)| (millis(delta), shown.map(millis))).collect()
}

#[rstest::rstest]
fn a_program_gives_its_busiest_swap_chain(#[values("Game.exe", "game")] app: &str) {
    assert_eq!(
        in_millis(read(PRESENTS.as_bytes(), Some(app), true)),
        [(11, None), (19, None), (9, Some(64)), (11, None)]
    );
}

#[test]
fn the_layout_with_frame_times_is_read() {
    let text =
        "Application,SwapChainAddress,FrameTime,DisplayLatency\na,1,10,30\na,1,20,NA\na,1,5,7\n";
    assert_eq!(in_millis(read(text.as_bytes(), None, true)), [(20, Some(37)), (5, None)]);
}

#[rstest::rstest]
#[case(None, r#"pick one with --app: "Game.exe", "dwm.exe""#)]
#[case(Some("other"), r#"no frames of "other"; it holds "Game.exe", "dwm.exe""#)]
fn the_programs_are_listed(#[case] app: Option<&str>, #[case] expected: &str) {
    let message = format!("{:#}", read(PRESENTS.as_bytes(), app, false).unwrap_err());
    assert!(message.ends_with(expected), "{message}");
}
