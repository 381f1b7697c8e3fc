use std::time::Duration;

use anyhow::Result;

use crate::capture::{self, Frame};

fn read(bytes: &[u8], app: Option<&str>, with_shown_at: bool) -> Result<Vec<Frame>> {
    Ok(capture::parse(bytes, app, with_shown_at)?.frames)
}

fn parsed(bytes: &[u8]) -> Result<Vec<Frame>> {
    read(bytes, None, false)
}

#[test]
fn saved_forms_read_alike() {
    let cases: [(&str, &[u8]); 6] = [
        ("clean", b"delta_ns,shown_at_ns\n16000000,5\n17000000,\n"),
        (
            "spreadsheet",
            b"\xEF\xBB\xBF\"Delta_NS\",shown_at_ns\r\n16000000,5\r\n,\r\n 17000000 ,\r\n",
        ),
        ("semicolons", b"delta_ns;shown_at_ns\n1.6E+07;5\n17000000.0;\n"),
        (
            "title",
            b"Frames, in delta_ns\r\n// a,delta_ns\r\n\r\ndelta_ns;x\r\n16000000;1\r\n17000000;2",
        ),
        ("other columns", b"frame,delta_ns\n1,16000000\n\n2,17000000"),
        (
            "utf16",
            &"\u{FEFF}delta_ns\n16000000\n17000000\n"
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        ),
    ];
    for (name, bytes) in cases {
        let millis: Vec<_> =
            parsed(bytes).unwrap().iter().map(|frame| frame.0.as_millis()).collect();
        assert_eq!(millis, [16, 17], "{name}");
    }
}

#[test]
fn a_fault_names_its_cause_and_line() {
    let cases = [
        ("", "line 1: expected a header"),
        ("ms,shown\n16,5\n", "line 1: expected a header with a `delta_ns` column"),
        ("A title\n\ndelta_ns\n5e6\nsoon\n", "line 5: `delta_ns` is"),
        ("MsBetweenPresents\n16\n\"16,7\"\n", "line 3: `MsBetweenPresents` is \"16,7\""),
        ("delta_ns\n", "no frames"),
        ("delta_ns\n16000000\n\n-5\n", "line 4: `delta_ns` is \"-5\""),
        ("delta_ns\r\n16000000\r\nsoon\r\n", "line 3: `delta_ns` is \"soon\""),
        ("delta_ns\n16,000,000\n", "line 2: it has 3 fields"),
        ("delta_ns\n16\n17\n", "in nanoseconds?"),
    ];
    for (text, expected) in cases {
        let message = format!("{:#}", parsed(text.as_bytes()).unwrap_err());
        assert!(message.contains(expected), "{message}");
    }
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

#[test]
fn a_program_gives_its_busiest_swap_chain() {
    for app in ["Game.exe", "game"] {
        assert_eq!(
            in_millis(read(PRESENTS.as_bytes(), Some(app), true)),
            [(11, None), (19, None), (9, Some(64)), (11, None)]
        );
    }
}

#[test]
fn the_layout_with_frame_times_is_read() {
    let text =
        "Application,SwapChainAddress,FrameTime,DisplayLatency\na,1,10,30\na,1,20,NA\na,1,5,7\n";
    assert_eq!(in_millis(read(text.as_bytes(), None, true)), [(20, Some(37)), (5, None)]);
}

#[test]
fn the_programs_are_listed() {
    let cases = [
        (None, r#"pick one with --app: "Game.exe", "dwm.exe""#),
        (Some("other"), r#"no frames of "other"; it holds "Game.exe", "dwm.exe""#),
    ];
    for (app, expected) in cases {
        let message = format!("{:#}", read(PRESENTS.as_bytes(), app, false).unwrap_err());
        assert!(message.ends_with(expected), "{message}");
    }
}

#[test]
fn generated_frames_are_not_the_games() {
    let with_their_own_presents =
        "FrameType,MsBetweenPresents\n".to_owned() + &"Application,12\nIntel XeSS-FG,8\n".repeat(3);
    let by_the_driver = "FrameType,TimeInMs,MsBetweenPresents
AMD AFMF,20,20\nApplication,20,20\nAMD AFMF,40,20\nApplication,40,20\nAMD AFMF,60,20\nApplication,60,20";
    let with_frame_times = "SwapChainAddress,FrameType,FrameTime\n".to_owned()
        + &"1,Intel_XEFG,0\n1,Application,20\n".repeat(3);
    for text in [&with_their_own_presents, by_the_driver, &with_frame_times] {
        assert_eq!(in_millis(parsed(text.as_bytes())), [(20, None); 2], "{text}");
    }
}

#[test]
fn a_present_that_is_shown_again_is_one_frame() {
    let layouts = [
        ("TimeInQPC,MsBetweenPresents", ["Application,20"; 3]),
        ("TimeInDateTime,MsBetweenPresents", ["AMD AFMF,20", "Application,20", "Application,20"]),
        ("CPUStartTime,FrameTime", ["Application,0", "Application,20", "Application,0"]),
    ];
    for (columns, rows) in layouts {
        let mut text = format!("SwapChainAddress,FrameType,{columns}\n");
        for (present, row) in (0..3).flat_map(|present| rows.map(|row| (present, row))) {
            text += &format!("1,{}\n", row.replace(',', &format!(",{present},")));
        }
        assert_eq!(in_millis(parsed(text.as_bytes())), [(20, None); 2], "{text}");
    }
}

#[test]
fn presents_stay_apart_when_a_spreadsheet_has_rounded_their_times() {
    let text = "TimeInQPC,MsBetweenPresents\n1.8579E+12,10\n1.8579E+12,11\n1.8579E+12,12\n";
    assert_eq!(in_millis(parsed(text.as_bytes())), [(11, None), (12, None)]);
}

#[test]
fn it_knows_when_generated_frames_cannot_be_told() {
    let texts = [
        "MsBetweenPresents\n9\n9",
        "FrameType,MsBetweenPresents\nApplication,9\nApplication,9",
        "delta_ns\n9e6",
    ];
    let captures = texts.map(|text| capture::parse(text.as_bytes(), None, false).unwrap());
    assert_eq!(captures.map(|capture| capture.may_hide_generated_frames), [true, false, false]);
}

#[test]
fn a_capture_of_generated_frames_alone_says_so() {
    let text = "FrameType,MsBetweenPresents\n".to_owned() + &"AMD AFMF,8\n".repeat(3);
    let message = parsed(text.as_bytes()).unwrap_err().to_string();
    assert!(message.contains("every frame as generated"), "{message}");
}

#[test]
fn json_names_the_setting_that_gives_csv() {
    let compact =
        r#"{"Info":{"ProcessName":"a"},"Runs":[{"CaptureData":{"MsBetweenPresents":[16.7]}}]}"#;
    for text in [compact, "\u{FEFF}{\r\n  \"Runs\": []\r\n}"] {
        let message = parsed(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains("capture file mode"), "{message}");
    }
}
