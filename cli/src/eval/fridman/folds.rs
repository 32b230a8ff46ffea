//! A person's input as sensor observations, in five folds.

use stillyou::gesture::Gesture;
use stillyou::papers::fridman::histogram::{BINS, METRICS};
use stillyou::papers::gesture::{Passage, PauseRule, create_parser, split_passages};
use stillyou::papers::windowed::MAX_IDLE_MS;
use stillyou::{Code, Event, Modality};

use crate::eval::{Subject, slicing};

/// The number of folds into which a person's time is divided.
pub const FOLD_COUNT: usize = 5;
/// The maximum number of windows from one fold, which bounds time and memory on long recordings.
const MAX_WINDOWS_PER_FOLD: usize = 40;

/// For each histogram sensor, its number of events and then its bins.
pub type Histograms = [[f32; 1 + BINS]; METRICS.len()];

/// Adds one observation to `bin` of `sensor`.
pub fn record_observation(histograms: &mut Histograms, sensor: usize, bin: usize) {
    histograms[sensor][0] += 1.0;
    histograms[sensor][1 + bin] += 1.0;
}

/// Adds `addend`, multiplied by `sign`, to `sums`.
pub fn add_histograms(sums: &mut Histograms, addend: &Histograms, sign: f32) {
    sums.as_flattened_mut()
        .iter_mut()
        .zip(addend.as_flattened())
        .for_each(|(sum, count)| *sum += sign * count);
}

/// The time in seconds, the sensor index and the bin of each observation in a span of input.
struct ObservationLog {
    observations: Vec<(f32, u8, u8)>,
    /// The time, code and character of each key, so that overlapping windows need no second parse.
    keys: Vec<(f32, Code, Option<char>)>,
    /// The duration in seconds.
    span_s: f32,
}

impl ObservationLog {
    /// Observes `events` with the sensors whose modality `is_included`.
    fn new(events: &[Event], is_included: impl Fn(Modality) -> bool) -> Self {
        let (mut parser, mut observations, mut now_s) =
            (create_parser(PauseRule::default()), Vec::new(), 0.0);
        let mut keys = Vec::new();
        let mut observe_gesture = |now_s, gesture: &Gesture| {
            match *gesture {
                Gesture::Press(press) => keys.push((now_s, press.code, press.character)),
                Gesture::Repeat { code, character } => keys.push((now_s, code, character)),
                _ => {}
            }
            for (sensor, metric) in (0..).zip(&METRICS).filter(|(_, metric)| is_included(metric.modality)) {
                observations.extend(metric.find_bin(gesture).map(|bin| (now_s, sensor, bin as u8)));
            }
        };
        for event in events {
            now_s = ((event.time_ms - events[0].time_ms) / 1000.0) as f32;
            parser.push_event(*event, &mut |gesture| observe_gesture(now_s, gesture));
        }
        parser.flush_input(&mut |gesture| observe_gesture(now_s, gesture));
        Self { observations, keys, span_s: now_s.next_up() }
    }

    /// Adds a window's observations to `histograms`. The window wraps from the end to the start, at most once.
    fn count_window(&self, from_s: f32, seconds: f32, histograms: &mut Histograms) {
        let from_s = from_s.rem_euclid(self.span_s);
        let to_s = from_s + seconds.clamp(0.0, self.span_s);
        let find_index = |time_s| self.observations.partition_point(|observation| observation.0 < time_s);
        for &(_, sensor, bin) in self.observations[find_index(from_s)..find_index(to_s)]
            .iter()
            .chain(&self.observations[..find_index(to_s - self.span_s)])
        {
            record_observation(histograms, sensor.into(), bin.into());
        }
    }
}

/// A fifth of a person's active time.
pub struct Fold {
    /// The person's own observations, and those of the paired mouse user.
    logs: Vec<ObservationLog>,
}

impl Fold {
    /// A person's folds. With a `partner`, the mouse sensors observe the partner's folds.
    pub fn split_person(person: &Subject, partner: Option<&Subject>) -> [Self; FOLD_COUNT] {
        let partner = partner.map(split_into_folds);
        let mut fold_indices = 0..;
        split_into_folds(person).map(|events| {
            let own =
                ObservationLog::new(&events, |modality| partner.is_none() || modality == Modality::Keys);
            let partner_log = partner.as_ref().zip(fold_indices.next());
            let partner_log = partner_log.map(|(folds, index): (_, usize)| {
                ObservationLog::new(&folds[index], |modality| modality == Modality::Mouse)
            });
            Self { logs: [own].into_iter().chain(partner_log).collect() }
        })
    }

    /// The duration in seconds.
    pub fn get_span_s(&self) -> f32 {
        self.logs[0].span_s
    }

    /// The start times of its windows of `seconds`, evenly subsampled if there are too many. A fold that is
    /// shorter than `seconds` is one window.
    pub fn list_window_starts(&self, seconds: f32) -> impl Iterator<Item = f32> {
        let starts = list_sliding_starts(self.get_span_s(), seconds);
        let count = starts.len().clamp(1, MAX_WINDOWS_PER_FOLD);
        (0..count).map(move |index| starts.get(index * starts.len() / count).copied().unwrap_or(0.0))
    }

    /// The histograms of a window.
    pub fn compute_histograms(&self, from_s: f32, seconds: f32) -> Histograms {
        let mut histograms = Histograms::default();
        self.logs.iter().for_each(|log| log.count_window(from_s, seconds, &mut histograms));
        histograms
    }

    /// The passages typed in a window.
    pub fn parse_passages(&self, from_s: f32, seconds: f32) -> Vec<Passage> {
        let keys = &self.logs[0].keys;
        let [start, end] =
            [from_s, from_s + seconds].map(|time_s| keys.partition_point(|key| key.0 < time_s));
        split_passages(keys[start..end].iter().map(|&(_, code, character)| (code, character)))
    }
}

/// The start times of the paper's overlapping windows of `window_s` within `span_s`. Windows of up to a minute
/// advance by 10 s, and longer ones by 60 s.
pub fn list_sliding_starts(span_s: f32, window_s: f32) -> Vec<f32> {
    let step_s = if window_s <= 60.0 { 10.0 } else { 60.0 };
    (0u32..).map(|step| step as f32 * step_s).take_while(|start_s| start_s + window_s <= span_s).collect()
}

/// All of a person's own input on one clock, with each idle gap shortened to two minutes.
pub fn compress_idle_time(person: &Subject) -> Vec<Event> {
    let mut events = slicing::concatenate_traces(person.enrollment.iter().chain(&person.probes));
    let (mut latest_ms, mut active_ms) = (0.0, 0.0);
    for event in &mut events {
        active_ms +=
            (event.time_ms - std::mem::replace(&mut latest_ms, event.time_ms)).clamp(0.0, MAX_IDLE_MS);
        event.time_ms = active_ms;
    }
    events
}

fn split_into_folds(person: &Subject) -> [Vec<Event>; FOLD_COUNT] {
    let events = compress_idle_time(person);
    let span_ms = events.last().map_or(0.0, |last| last.time_ms.next_up());
    let find_index =
        |fold| events.partition_point(|event| event.time_ms < span_ms * fold as f64 / FOLD_COUNT as f64);
    std::array::from_fn(|fold| events[find_index(fold)..find_index(fold + 1)].to_vec())
}

#[test]
fn windows_overlap_with_the_steps_of_the_paper() {
    assert_eq!(list_sliding_starts(65.0, 30.0), [0.0, 10.0, 20.0, 30.0]);
    assert_eq!(list_sliding_starts(420.0, 300.0), [0.0, 60.0, 120.0]);
    assert!(list_sliding_starts(29.0, 30.0).is_empty());
}

#[test]
fn idle_gaps_count_as_two_minutes_and_the_folds_share_the_time() {
    let create_event = |time_s: f64| Event { time_ms: 1000.0 * time_s, input: stillyou::Input::Wheel };
    let enrollment = vec![[5.0, 15.0, 9000.0, 9050.0, 9069.0].map(create_event).into()];
    let person = Subject { name: String::new(), enrollment, probes: Vec::new(), intruders: Vec::new() };
    assert_eq!(compress_idle_time(&person), [0.0, 10.0, 130.0, 180.0, 199.0].map(create_event));
    assert_eq!(split_into_folds(&person).map(|fold| fold.len()), [2, 0, 0, 1, 2]);
}
