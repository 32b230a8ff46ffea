//! `stillyou import`, on small files written here in each publisher's layout.

use std::io::read_to_string;

use flate2::read::GzDecoder;
use serde_json::json;

use crate::sandbox::{HEADER, Sandbox};

const KLICKE: &str = r#""","DownTime","UpTime","DownEvent"
"1",1000,1100,"Leftclick"
"2",1200,1290,"\"""
"3",1400,1900,"Backspace"
"4",1900,1950,"Backspace"
"5",NA,NA,"q"
"#;
const BALABIT: &str = "record timestamp,client timestamp,button,state,x,y
0.0,0.5,NoButton,Move,10,20
0.1,0.6,NoButton,Move,65535,65535
0.2,0.75,Left,Pressed,11,21
0.3,0.9,Scroll,Down,0,0
";
const BALABIT_ROWS: &str = "0,mousemove,,,10,20\n250,mousedown,Left,,11,21\n400,wheel,Down,,,\n";

fn read_rows(sandbox: &Sandbox, trace: &str) -> String {
    let text =
        read_to_string(GzDecoder::new(&sandbox.read_bytes(&format!("out/{trace}.csv.gz"))[..])).unwrap();
    text.strip_prefix(HEADER).unwrap().into()
}

#[test]
fn klicke_auto_repeats_are_restored() {
    let sandbox = Sandbox::new();
    sandbox.write_file("77.csv", KLICKE);
    sandbox.run_command("import 77.csv --out out");
    let expected = r#"0,mousedown,Left,,,
100,mouseup,Left,,,
200,keydown,Quote,"""",,
290,keyup,Quote,"""",,
400,keydown,Backspace,Backspace,,
900,keydown,Backspace,Backspace,,
950,keyup,Backspace,Backspace,,
"#;
    assert_eq!(read_rows(&sandbox, "77/essay"), expected);
}

#[test]
fn a_bbmas_session_is_split_where_the_logger_lags() {
    let sandbox = Sandbox::new();
    let (mut text, mut time_ms) = (String::from("EID,key,direction,time\n"), 0);
    for (key, gap_ms) in [("a", 78), ("b", 70), ("c", 78)] {
        for row in 0..400 {
            time_ms += gap_ms;
            text += &format!("{row},{key},{},{time_ms}\n", row % 2);
        }
    }
    sandbox.write_file("in/User9.csv", &text);
    sandbox.write_file("in/9_HandPhone_Keyboard.csv", &text);
    sandbox.write_file(
        "in/8_Desktop_Keyboard.csv",
        "EID,key,direction,time\n0,RSHIFT,0,2017-04-14 18:09:59.950\n1,RSHIFT,1,2017-04-14 18:10:00.075\n",
    );
    sandbox.run_command("import in --out out");
    let find_codes = |task| {
        ["KeyA", "KeyB", "KeyC"].map(|code| read_rows(&sandbox, &format!("user9/{task}")).contains(code))
    };
    assert_eq!(["copying", "answers"].map(find_codes), [[true, false, false], [false, false, true]]);
    assert_eq!(
        read_rows(&sandbox, "user8/session"),
        "0,keydown,ShiftRight,Shift,,\n125,keyup,ShiftRight,Shift,,\n"
    );
}

#[test]
fn balabit_sessions_are_named_for_their_labels() {
    let sandbox = Sandbox::new();
    for session in [
        "training_files/user7/session_1",
        "test_files/user7/session_2",
        "test_files/user7/session_3",
        "test_files/user7/session_4",
    ] {
        sandbox.write_file(&format!("in/{session}"), BALABIT);
    }
    sandbox.write_file("in/public_labels.csv", "filename,is_illegal\nsession_2,0\nsession_3,1\n");
    sandbox.run_command("import in --out out");
    for trace in ["enroll-1", "owner-2", "impostor-3", "unlabelled-4"] {
        assert_eq!(read_rows(&sandbox, &format!("user7/{trace}")), BALABIT_ROWS);
    }
}

#[test]
fn sapimouse_sessions_are_named_for_their_length() {
    let sandbox = Sandbox::new();
    sandbox.write_file(
        "in/user5/session_2020_05_14_3min.csv",
        "client timestamp,button,state,x,y\n40,NoButton,Drag,1,2\n56,Right,Released,1,2\n",
    );
    sandbox.run_command("import in --out out");
    assert_eq!(read_rows(&sandbox, "user005/3min-2020_05_14"), "0,mousemove,,,1,2\n16,mouseup,Right,,1,2\n");
}

#[test]
fn the_y_axis_of_kmt_is_flipped() {
    let sandbox = Sandbox::new();
    let entries = json!({ "test_1": {
        "key_events": [{ "Key": "numpad4", "Event": "pressed", "Epoch": "100.25" }],
        "mouse_events": [
            { "Event": "left press", "Coordinates": [7.0, 79.9], "Epoch": "100.0" },
            { "false_enters": 0 },
        ],
    } });
    let card = json!({ "details": { "Card Number": 1 }, "true_data": entries, "false_data": entries });
    sandbox.write_file("raw_kmt_user_0003.json", card.to_string());
    sandbox.run_command("import raw_kmt_user_0003.json --out out");
    for trace in ["user03/owner-01", "user03/impostor-01"] {
        assert_eq!(read_rows(&sandbox, trace), "0,mousedown,Left,,7,1000\n250,keydown,Numpad4,4,,\n");
    }
}

#[test]
fn people_can_be_held_out_or_left_out() {
    let sandbox = Sandbox::new();
    (0..20).for_each(|person| sandbox.write_file(&format!("in/{person}.csv"), KLICKE));
    sandbox.run_command("import in --out out --hold-out 30");
    let [train, test] =
        ["out/train", "out/test"].map(|split| sandbox.get_path(split).read_dir().unwrap().count());
    assert!(train + test == 20 && train > test);
    sandbox.assert_fails("import in --out none --min-presses 3", "nothing to write");
}

#[test]
fn sources_are_read_as_a_spreadsheet_saves_them() {
    let sandbox = Sandbox::new();
    let encode_utf16 =
        |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 4] = [
        BALABIT.replace(',', ";").replace('.', ",").into(),
        encode_utf16(BALABIT.replace(',', "\t").replace('\n', "\r\n")),
        format!("Session 2\n\n{}", BALABIT.replace('\n', "\n,,,,,\n")).into(),
        BALABIT.to_uppercase().replace(',', " , ").into(),
    ];
    sandbox.write_file("in/public_labels.csv", "\u{feff}Filename;Is illegal\r\nsession_2;1\r\n");
    for bytes in variants {
        sandbox.write_file("in/test_files/user7/session_2.csv", bytes);
        sandbox.run_command("import in --out out");
        assert_eq!(read_rows(&sandbox, "user7/impostor-2"), BALABIT_ROWS);
    }
}

#[test]
fn a_klicke_record_may_span_lines() {
    let sandbox = Sandbox::new();
    let header = "DownTime,UpTime,TextChange,DownEvent\n";
    sandbox.write_file("7.csv", format!("{header}10,90,\"pasted,\n\n\"\"text\"\"\",v\n"));
    sandbox.run_command("import 7.csv --out out");
    assert_eq!(read_rows(&sandbox, "7/essay"), "0,keydown,KeyV,v,,\n80,keyup,KeyV,v,,\n");
}

#[test]
fn every_file_and_record_that_is_left_out_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write_file("in/1.csv", format!("{KLICKE}6,2000,2050,Launch\n"));
    sandbox.write_file("in/2.csv", KLICKE.lines().next().unwrap());
    sandbox.write_file("in/3.csv", KLICKE.lines().take(3).collect::<Vec<_>>().join("\n"));
    sandbox.write_file("in/.4.csv", KLICKE);
    sandbox.write_file("in/5_HandPhone_Keyboard.csv", "EID,key,direction,time\n");
    sandbox.write_file("in/notes.txt", "a,b\n");
    sandbox.write_file("in/session_1", BALABIT);
    let warnings = sandbox.capture_stderr("import in --out out --layout klicke --min-presses 2");
    for expected in [
        "1.csv: left out 1 record without a time",
        "1.csv: 2 key events name no known key",
        "2.csv: left out: it holds no events",
        "3.csv: left out: 1 key presses, and --min-presses is 2",
        ".4.csv: left out: hidden",
        "5_HandPhone_Keyboard.csv: left out: typed on a touch screen",
        "notes.txt: left out: not in the layout of klicke or",
        "session_1: left out: in the layout of balabit, not of klicke",
    ] {
        assert!(warnings.contains(expected), "expected {expected:?} in: {warnings}");
    }
}

#[test]
fn an_invalid_source_is_rejected_with_its_line_and_cause() {
    let sandbox = Sandbox::new();
    let create_bbmas = |rows: &str| format!("EID,key,direction,time\n{rows}");
    let create_kmt = |record| {
        let entries = json!({ "test_1": { "key_events": [record], "mouse_events": [] } });
        json!({ "true_data": entries, "false_data": {} }).to_string()
    };
    for (content, cause) in [
        ("a,b\n".into(), "not in the layout of klicke or"),
        (BALABIT.replace("0.75", "soon"), "line 4: client timestamp is \"soon\""),
        (BALABIT.replace("11,21", "NaN,21"), "line 4: x is \"NaN\""),
        (BALABIT.replace("Pressed", "Held"), "line 4: state is \"Held\""),
        (KLICKE.replace("1200", "\"1,200\""), "line 3: DownTime is \"1,200\""),
        (KLICKE.replace("UpTime", "End"), "no header with the columns DownEvent, DownTime, UpTime"),
        (format!("{KLICKE}6,1,2,\"q\n7,3,4,w\n"), "line 7: a quotation mark is not closed"),
        (create_bbmas("0,a,0,1492193381.538\n"), "not a whole number of milliseconds"),
        (create_bbmas("0,a,up,5\n"), "line 2: direction is \"up\", not 0 or 1"),
        (create_bbmas("0,a,0,1.49219E+12\n"), "has lost its last digits"),
        (create_bbmas(&"0,a,0,2017-04-14 18:09:59\n".repeat(10)), "the milliseconds were lost"),
        (create_kmt(json!({ "Key": "a", "Event": "down", "Epoch": "1" })), "Event is \"down\""),
        (create_kmt(json!({ "Key": "a", "Event": "pressed" })), "the owner's test_1: Epoch is null"),
    ] {
        sandbox.write_file("user1/source", content);
        sandbox.assert_fails("import user1/source --out out", cause);
    }
    assert!(!sandbox.get_path("out").exists());
}

#[test]
fn sources_that_would_overwrite_each_other_are_rejected() {
    let sandbox = Sandbox::new();
    for (paths, content) in [(["a/1.csv", "b/1.csv"], KLICKE), (["c/session_1", "c/session_1.csv"], BALABIT)]
    {
        paths.iter().for_each(|path| sandbox.write_file(path, content));
        sandbox.assert_fails(&format!("import {} --out out", paths.join(" ")), "would make the same trace");
    }
    assert!(!sandbox.get_path("out").exists());
}
