//! The scalar features of strokes and clicks, each mapped to the range from -1 to 1.

use crate::gesture::{Click, Ending, Gesture, SAMPLE_MS, Stroke};
use crate::{Button, Point};
use std::f32::consts::FRAC_PI_2;

// Features are numbered in the order that they are measured in below. Stored profiles depend on it.
const SAMPLE: usize = 0;
const SUBMOVEMENT: usize = SAMPLE + 16;
/// The first feature of whole strokes. Those before it describe samples and submovements.
pub const REACH: usize = SUBMOVEMENT + 5;
const APPROACH: usize = REACH + 25;
const DEPARTURE: usize = APPROACH + 7;
/// The first feature of clicks.
pub const CLICK: usize = DEPARTURE + 4;
/// The number of features.
pub const FEATURE_COUNT: usize = CLICK + 7;

/// The number of moments that are kept of each feature.
pub const MOMENT_COUNT: usize = 3;

/// A shorter stroke is a small correction, whose shape is mostly pixel quantization.
const MIN_REACH_PX: f32 = 30.0;

/// Receives a feature's index and value.
type FeatureSink<'a> = &'a mut dyn FnMut(usize, f32);

/// For a quantity that spans orders of magnitude about `midpoint`.
fn scale_ratio(value: f32, midpoint: f32) -> f32 {
    let value = value.max(0.0);
    (value - midpoint) / (value + midpoint)
}

/// For a quantity that mostly stays within a factor of two or three of `midpoint`.
fn scale_squared_ratio(value: f32, midpoint: f32) -> f32 {
    scale_ratio(value * value.abs(), midpoint * midpoint)
}

/// For a quantity of either sign, typically of size `size`.
fn scale_signed(value: f32, size: f32) -> f32 {
    value / (value.abs() + size)
}

/// For a fraction from 0 to 1.
fn scale_fraction(value: f32) -> f32 {
    (2.0 * value - 1.0).clamp(-1.0, 1.0)
}

fn emit_all(emit: FeatureSink, first: usize, values: &[f32]) {
    values.iter().enumerate().for_each(|(offset, &value)| emit(first + offset, value));
}

/// Calls `record` with the index of each feature that `gesture` has, and the first Chebyshev polynomials of its
/// value. Their means describe the location, width and skew of the feature's distribution.
pub fn extract_moments(gesture: &Gesture, record: &mut dyn FnMut(usize, &[f32; MOMENT_COUNT])) {
    let emit = &mut |feature, value: f32| {
        if value.is_finite() {
            record(feature, &[value, 2.0 * value * value - 1.0, (4.0 * value * value - 3.0) * value]);
        }
    };
    match gesture {
        Gesture::Stroke(stroke) => measure_stroke(stroke, emit),
        Gesture::Click(click) => measure_click(click, emit),
        _ => {}
    }
}

fn measure_stroke(stroke: &Stroke, emit: FeatureSink) {
    let points = &stroke.samples[..];
    let mut speeds = [0.0; Stroke::MAX_SAMPLE_COUNT];
    let speeds = &mut speeds[..points.len() - 1];
    speeds
        .iter_mut()
        .zip(points.windows(2))
        .for_each(|(speed, pair)| *speed = (pair[1] - pair[0]).get_length());

    for (points, speeds) in points.windows(4).zip(speeds.windows(3)) {
        measure_sample([points[1] - points[0], points[2] - points[1], points[3] - points[2]], speeds, emit);
    }
    let submovements = measure_submovements(speeds, emit);
    measure_reach(points, speeds, submovements, emit);
    measure_ends(stroke, emit);
}

/// The index of the slow, medium or fast band for `speed` in pixels per sample, or `None` if it is too low to have
/// a direction.
pub fn find_speed_band(speed: f32) -> Option<usize> {
    (speed >= 0.5).then(|| usize::from(speed > 3.0) + usize::from(speed > 15.0))
}

/// Measures three consecutive steps. Most features exist once for each speed band.
fn measure_sample([before, step, after]: [Point; 3], speeds: &[f32], emit: FeatureSink) {
    let speed = speeds[1];
    let Some(band) = find_speed_band(speed) else { return };
    let turn = before.get_angle_to(after);
    let jerk = ((after - step) - (step - before)).get_length() / speed;
    emit(SAMPLE + band, scale_squared_ratio(speeds[2] + 0.3, speeds[0] + 0.3));
    emit(SAMPLE + 3 + band, scale_ratio(turn.abs(), [0.3, 0.15, 0.07][band]));
    emit(SAMPLE + 6 + band, scale_ratio(jerk, [0.4, 0.22, 0.15][band]));
    emit(SAMPLE + 9, scale_ratio(speed, 6.0));
    emit(SAMPLE + 10 + band.min(1), scale_fraction(libm::atan2f(step.y.abs(), step.x.abs()) / FRAC_PI_2));
    if band > 0 {
        // Horizontal movement is an arc about the wrist, and vertical movement comes from the fingers.
        let (axis, displacement) = if step.x.abs() > step.y.abs() { (0, step.x) } else { (1, step.y) };
        emit(SAMPLE + 12 + axis, scale_ratio(speed, 13.0));
        emit(SAMPLE + 14 + axis, scale_signed(turn * displacement.signum(), 0.12));
    }
}

struct Submovements {
    count: f32,
    /// The step at which the fastest one ended.
    main_end: usize,
}

/// A submovement ends at a local minimum of the speed that is under 70% of its peak.
fn measure_submovements(speeds: &[f32], emit: FeatureSink) -> Submovements {
    let (mut submovements, mut fastest) = (Submovements { count: 0.0, main_end: 0 }, 0.0);
    let (mut start, mut peak_index) = (0, 0);
    for (end, &speed) in speeds.iter().enumerate().skip(1) {
        peak_index = if speed > speeds[peak_index] { end } else { peak_index };
        let peak = speeds[peak_index];
        let is_minimum = |next: &f32| speed <= speeds[end - 1] && speed < *next && speed < 0.7 * peak;
        if !speeds.get(end + 1).is_none_or(is_minimum) {
            continue;
        }
        if peak > 1.0 {
            let (steps, length) = ((end - start) as f32, speeds[start..=end].iter().sum::<f32>());
            let rise = ((peak_index - start) as f32 + 0.5) / (steps + 1.0);
            let values = [
                scale_squared_ratio(steps, 10.0),
                scale_ratio(peak, 10.0),
                scale_fraction(rise),
                scale_ratio(speed / peak, 0.12),
            ];
            emit_all(emit, SUBMOVEMENT, &values);
            emit(SUBMOVEMENT + 4, scale_squared_ratio(normalize_peak_speed(peak, length), 0.6));
            submovements.count += 1.0;
        }
        if peak > fastest {
            (fastest, submovements.main_end) = (peak, end);
        }
        (start, peak_index) = (end, end);
    }
    submovements
}

/// Divides out the distance: peak speed grows with about its 0.7th power.
fn normalize_peak_speed(peak: f32, distance: f32) -> f32 {
    peak / libm::expf(0.7 * libm::logf(distance))
}

/// The shape and timing of a whole movement toward something.
fn measure_reach(points: &[Point], speeds: &[f32], submovements: Submovements, emit: FeatureSink) {
    let (start, end) = (points[0], points[speeds.len()]);
    let (chord, steps, length) = (end - start, speeds.len() as f32, speeds.iter().sum::<f32>());
    let distance = chord.get_length();
    if distance < MIN_REACH_PX {
        return;
    }
    let longitudinal = |point: &Point| chord.dot(*point - start) / distance / distance;
    let lateral = |point: &Point| chord.cross(*point - start) / distance / distance;
    let find_max = |values: &mut dyn Iterator<Item = f32>| values.fold(0.0, f32::max);
    let peak = find_max(&mut speeds.iter().copied());
    let peak_index = speeds.iter().position(|&speed| speed == peak).unwrap_or(0) as f32 + 0.5;
    let count_steps_to = |travelled: f32| {
        let (mut remaining, mut taken) = (travelled, 0.0);
        for &speed in speeds {
            if speed >= remaining {
                return taken + remaining / speed.max(1e-3);
            }
            (remaining, taken) = (remaining - speed, taken + 1.0);
        }
        taken
    };
    let early = points[(count_steps_to(0.2 * length) as usize + 1).min(speeds.len())];
    let roughness = speeds.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).abs()).sum::<f32>();
    let values = [
        scale_squared_ratio(steps, 35.0),
        scale_ratio(length, 350.0),
        scale_ratio(peak, 35.0),
        scale_squared_ratio(length / steps / peak, 0.28),
        scale_fraction(peak_index / steps),
        scale_ratio(peak_index, 9.0),
        scale_squared_ratio(steps - peak_index, 24.0),
        scale_ratio(length / distance - 1.0, 0.1),
        scale_ratio(submovements.count, 2.5),
        scale_squared_ratio(roughness / peak, 1.6),
        scale_ratio(find_max(&mut points.iter().map(longitudinal)) - 1.0, 0.03),
        scale_ratio(chord.get_angle_to(early - start).abs(), 0.2),
        scale_squared_ratio(steps * std::f32::consts::LN_2 / libm::logf(1.0 + distance / 20.0), 9.0),
        scale_squared_ratio(normalize_peak_speed(peak, distance), 0.7),
        scale_squared_ratio(count_steps_to(length / 2.0), 11.0),
        scale_fraction(count_steps_to(0.9 * length) / steps),
        scale_ratio(count_steps_to(10.0), 3.0),
        scale_ratio(steps - count_steps_to(length - 10.0), 8.0),
        scale_ratio(points.iter().filter(|&&point| (point - end).get_length() < 40.0).count() as f32, 15.0),
        scale_squared_ratio(speeds.iter().filter(|&&speed| speed > peak / 2.0).count() as f32, 7.0),
        scale_squared_ratio(find_max(&mut speeds.windows(2).map(|two| two[1] - two[0])) / peak, 0.33),
        scale_squared_ratio(find_max(&mut speeds.windows(2).map(|two| two[0] - two[1])) / peak, 0.27),
        scale_signed(longitudinal(&points[submovements.main_end + 1]) - 0.92, 0.1),
    ];
    emit_all(emit, REACH, &values);
    let max_deviation = points
        .iter()
        .map(lateral)
        .fold(0.0, |widest: f32, side| if side.abs() > widest.abs() { side } else { widest });
    let (axis, displacement) = if chord.x.abs() > chord.y.abs() { (0, chord.x) } else { (1, chord.y) };
    emit(REACH + values.len() + axis, scale_signed(max_deviation * displacement.signum(), 0.1));
}

/// Measures the approach to a click, and the departure after one.
fn measure_ends(stroke: &Stroke, emit: FeatureSink) {
    let points = &stroke.samples[..];
    if let Ending::Press(still_ms) = stroke.ending {
        let still_ms = still_ms.min(2_000.0);
        emit(APPROACH, scale_ratio(still_ms, 90.0));
        for (offset, (radius, midpoint_ms)) in
            [(3.0, 200.0), (10.0, 290.0), (40.0, 450.0)].into_iter().enumerate()
        {
            if let Some(ms) = compute_exit_time(&mut points.iter().rev(), radius) {
                emit(APPROACH + 1 + offset, scale_squared_ratio(still_ms + ms, midpoint_ms));
            }
        }
        for (offset, (ms, midpoint_px)) in [(100.0, 1.5), (300.0, 12.0)].into_iter().enumerate() {
            let last = points.len() - 1;
            let earlier = points[last.saturating_sub(((ms - still_ms) / SAMPLE_MS) as usize)];
            emit(APPROACH + 4 + offset, scale_ratio((points[last] - earlier).get_length(), midpoint_px));
        }
    }
    if let Some(pause_ms) = stroke.pause_ms {
        emit(APPROACH + 6, scale_ratio(pause_ms, 450.0));
    }
    if let Some(since_ms) = stroke.since_click_ms.filter(|&ms| ms < 5_000.0) {
        emit(DEPARTURE, scale_signed(since_ms - 120.0, 150.0));
        for (offset, (radius, midpoint_ms)) in
            [(3.0, 190.0), (10.0, 240.0), (40.0, 310.0)].into_iter().enumerate()
        {
            if let Some(ms) = compute_exit_time(&mut points.iter(), radius) {
                emit(DEPARTURE + 1 + offset, scale_ratio(since_ms + ms, midpoint_ms));
            }
        }
    }
}

/// The time in milliseconds that `points` take to get `radius` pixels from the first of them.
fn compute_exit_time(points: &mut dyn Iterator<Item = &Point>, radius: f32) -> Option<f32> {
    let (origin, mut before) = (*points.next()?, 0.0);
    for (step, &point) in points.enumerate() {
        let distance = (point - origin).get_length();
        if distance >= radius {
            return Some((step as f32 + (radius - before) / (distance - before)) * SAMPLE_MS);
        }
        before = distance;
    }
    None
}

fn measure_click(click: &Click, emit: FeatureSink) {
    let Some(hold_ms) = click.hold_ms.filter(|_| !click.is_drag()) else { return };
    let hold = scale_squared_ratio(hold_ms, 100.0);
    emit(CLICK, scale_ratio(click.travel_px, 1.0));
    emit(CLICK + 1, hold);
    match (click.button, click.double_gap_ms) {
        (Button::Left, None) => emit(CLICK + 2, hold),
        (Button::Left, Some(gap_ms)) => {
            emit_all(emit, CLICK + 3, &[hold, scale_squared_ratio(gap_ms, 100.0)])
        }
        _ => emit(CLICK + 5, hold),
    }
    if let Some(before_ms) = click.previous_hold_ms {
        emit(CLICK + 6, scale_ratio(scale_ratio(hold_ms + 10.0, before_ms + 10.0).abs(), 0.07));
    }
}
