//! Traces as programs, people and spreadsheets save them.

use std::io::Write;

use flate2::write::GzEncoder;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use stillyou::{Button, Code, Event, Input, Point};
use stillyou_data::trace::{self, Control, MAX_LINE_BYTES, Reader, Step};

const HEADER: &str = "time_ms,event,code,key,x,y\n";
const ROWS: &str = "0,keydown,KeyT,T,,
85,keyup,KeyT,T,,
300,keydown,Space, ,,
900,mousemove,,,412,300
950.5,mousedown,Left,,412,300
1040,mouseup,Back,,,
1500,wheel,Down,,,
";

fn parse_events(bytes: impl AsRef<[u8]>) -> Result<Vec<Event>, String> {
    Reader::new(bytes.as_ref())
        .and_then(|reader| reader.into_events().collect())
        .map_err(|error| format!("{error:#}"))
}

fn compress_text(text: &str) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    gzip.finish().unwrap()
}

#[test]
fn each_kind_of_row_becomes_its_event() {
    let position = Point { x: 412.0, y: 300.0 };
    let expected = [
        (0.0, Input::key_down("KeyT", "T")),
        (85.0, Input::key_up("KeyT")),
        (300.0, Input::key_down("Space", " ")),
        (900.0, Input::Move(position)),
        (950.5, Input::ButtonDown(Button::Left, Some(position))),
        (1040.0, Input::ButtonUp(Button::Other, None)),
        (1500.0, Input::Wheel),
    ];
    assert_eq!(
        parse_events([HEADER, ROWS].concat()).unwrap(),
        expected.map(|(time_ms, input)| Event { time_ms, input })
    );
}

#[test]
fn other_ways_of_saving_give_the_same_events() {
    let plain = [HEADER, ROWS].concat();
    let map_lines =
        |transform: fn(&str) -> String| plain.lines().map(|line| transform(line) + "\n").collect::<String>();
    let variants: [(&str, Vec<u8>); 17] = [
        ("gzipped", compress_text(&plain)),
        ("CRLF", plain.replace('\n', "\r\n").into()),
        ("CR", plain.replace('\n', "\r").into()),
        ("no last line end", plain.trim_end().into()),
        ("byte order mark", format!("\u{feff}{plain}").into()),
        ("UTF-16", format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("tabs", plain.replace(',', "\t").into()),
        ("semicolons and decimal commas", plain.replace(',', ";").replace('.', ",").into()),
        ("upper case", plain.to_uppercase().into()),
        ("a title", format!("Monday's \"first session\n\n{plain}").into()),
        ("empty rows", plain.replace('\n', "\n\n,,,,,\n").into()),
        ("padding", plain.replace(',', " , ").into()),
        ("all quoted", map_lines(|line| format!("\"{}\"", line.replace(',', "\",\""))).into()),
        ("columns reversed", map_lines(|line| line.rsplit(',').collect::<Vec<_>>().join(",")).into()),
        ("empty ends trimmed", map_lines(|line| line.trim_end_matches([',', ' ']).into()).into()),
        ("every row doubled", map_lines(|line| format!("{line}\n{line}")).into()),
        ("a column of notes", map_lines(|line| format!("note,{line}")).into()),
    ];
    for (name, bytes) in variants {
        assert_eq!(parse_events(bytes), parse_events(&plain), "{name}");
    }
}

#[test]
fn control_rows_round_trip_as_steps_and_are_not_events() {
    let text = format!("{HEADER}0,authenticate,,,,\n5,wheel,,,,\n9,navigate,,,,\n9,proof,,,,\n9,proof,,,,\n");
    let wheel = Event { time_ms: 5.0, input: Input::Wheel };
    let [navigate, proof] =
        [Control::Navigate, Control::Proof].map(|control| Step::Control { time_ms: 9.0, control });
    let authenticate = Step::Control { time_ms: 0.0, control: Control::Authenticate };
    let steps: Vec<_> = Reader::new(text.as_bytes()).unwrap().map(Result::unwrap).collect();
    assert_eq!(steps, [authenticate, Step::Event(wheel), navigate, proof, proof]);
    assert_eq!(parse_events(&text).unwrap(), [wheel]);

    let mut written = Vec::new();
    trace::write_rows(&mut written, steps).unwrap();
    assert_eq!(written, text.as_bytes());
}

#[test]
fn epoch_times_keep_their_fractions() {
    assert_eq!(
        parse_events(format!("{HEADER}1798909200123.25,wheel,,,,")).unwrap()[0].time_ms,
        1_798_909_200_123.25
    );
}

#[test]
fn between_semicolons_a_comma_always_marks_decimals() {
    assert_eq!(parse_events(HEADER.replace(',', ";") + "1,125;wheel").unwrap()[0].time_ms, 1.125);
}

#[test]
fn between_semicolons_a_point_before_three_digits_is_ambiguous_until_another_marks_decimals() {
    let parse_rows = |rows: &str| parse_events(HEADER.replace(',', ";") + rows);
    assert!(
        parse_rows("900;mousemove;;;1.022;5").unwrap_err().contains("x is \"1.022\", where the separator")
    );
    assert_eq!(parse_rows("0.5;wheel\n1.125;wheel").unwrap()[1].time_ms, 1.125);
}

#[test]
fn a_bad_row_is_refused_with_its_line_and_cause() {
    let long = "9".repeat(MAX_LINE_BYTES + 1);
    for (row, cause) in [
        ("99,keyup,KeyA,a,,", "goes back from 100 to 99"),
        ("soon,keyup,KeyA,a,,", "time_ms is \"soon\""),
        ("NaN,keyup,KeyA,a,,", "not a number within"),
        ("1.79889E+12,keyup,KeyA,a,,", "lost its last digits"),
        ("\"1,040\",keyup,KeyA,a,,", "decimals or thousands"),
        ("200,keypress,KeyA,a,,", "event is \"keypress\""),
        ("200,mousemove,,,412,", "y is \"\""),
        ("200,mousemove,,,412,5,300,5", "more fields"),
        ("200,keydown,Quote,\",,", "quotation mark is not closed"),
        (&long, "longer than 4096 bytes"),
    ] {
        let error = parse_events(format!("{HEADER}100,keydown,KeyA,a,,\n\n{row}\n").replace('\n', "\r\n"))
            .unwrap_err();
        assert!(error.starts_with("line 4: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_file_without_the_whole_header_is_refused() {
    assert!(parse_events("").unwrap_err().contains("lacks the header"));
    assert!(parse_events(ROWS).unwrap_err().contains("lacks the header"));
    assert!(parse_events("time_ms,event,key,x,y\n").unwrap_err().contains("no column \"code\""));
    assert!(parse_events("time_ms,event,code,key,x,y,x\n").unwrap_err().contains("\"x\" twice"));
}

#[test]
fn a_truncated_gzip_file_is_rejected() {
    let whole = compress_text(&[HEADER, ROWS].concat());
    for length in 1..whole.len() {
        assert!(parse_events(&whole[..length]).is_err(), "{length} of {} bytes", whole.len());
    }
}

fn generate_input() -> impl Strategy<Value = Input> {
    let code = || prop::sample::select(Code::iter_all().collect::<Vec<_>>());
    let position = || (-4000f32..4000.0, -4000f32..4000.0).prop_map(|(x, y)| Point { x, y });
    let character =
        prop::option::weighted(0.9, prop::sample::select(vec!['a', 'É', ' ', '"', ',', ';', '字']));
    prop_oneof![
        (code(), character).prop_map(|(code, typed)| {
            Input::KeyDown { code, character: typed.or((code == Code::SPACE).then_some(' ')) }
        }),
        code().prop_map(Input::KeyUp),
        position().prop_map(Input::Move),
        prop::option::of(position()).prop_map(|position| Input::ButtonDown(Button::Right, position)),
        prop::sample::select(vec![Input::Wheel, Input::Interruption, Input::Unsupported]),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn events_round_trip(steps in prop::collection::vec((0.01..5000.0, generate_input()), 0..40)) {
        let mut time_ms = 0.0;
        let create_event = |(gap_ms, input)| {
            time_ms += gap_ms;
            Event { time_ms, input }
        };
        let events: Vec<_> = steps.into_iter().map(create_event).collect();
        let mut bytes = Vec::new();
        trace::write_rows(&mut bytes, events.clone()).unwrap();
        prop_assert_eq!(parse_events(bytes), Ok(events));
    }

    #[test]
    fn a_corrupt_byte_gives_sorted_events_or_an_error_with_a_line(index: prop::sample::Index, byte: u8) {
        let mut bytes = [HEADER, ROWS].concat().into_bytes();
        *index.get_mut(&mut bytes) = byte;
        match parse_events(bytes) {
            Ok(events) => prop_assert!(events.is_sorted_by_key(|event| event.time_ms)),
            Err(error) => prop_assert!(error.starts_with("line "), "{error}"),
        }
    }
}
