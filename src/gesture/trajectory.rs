//! Measures how a pointer's path differs from a generated one. A hand accelerates, overshoots and corrects.

use crate::Point;

/// The number of evenly spaced points on which roughness is measured.
const POINT_COUNT: usize = 17;
/// The highest order of finite difference. It cancels lines and Bézier curves, with or without easing.
const MAX_ORDER: usize = 6;
/// The standard deviation of a difference of each order, for white noise with a standard deviation of 1.
const NOISE_GAINS: [f32; MAX_ORDER + 1] = [1.0, 1.41, 2.45, 4.47, 8.37, 15.9, 30.4];

/// One report of a movement.
#[derive(Clone, Copy)]
pub(super) struct Report {
    /// The time since the first report.
    pub elapsed_ms: f32,
    pub position: Point,
    /// The length of the path since the first report.
    pub distance_px: f32,
}

/// The distance of the path from a polynomial, as a share of its length.
///
/// A script computes a position either for each step or for the current time, so this takes the smaller result
/// of both parameterizations. `reports` must have at least 5 elements.
pub(super) fn measure_roughness(reports: &[Report]) -> f32 {
    let by_index = measure_residual_px(reports, &|index| index as f32);
    let by_time = measure_residual_px(reports, &|index| reports[index].elapsed_ms);
    by_index.min(by_time) / reports[reports.len() - 1].distance_px
}

/// The largest difference between the shares of the distance and of the time that have passed at a report. It is
/// 0 at a constant speed, whatever the shape of the path.
pub(super) fn measure_speed_variation(reports: &[Report], last: &Report) -> f32 {
    let get_lead =
        |report: &Report| report.distance_px / last.distance_px - report.elapsed_ms / last.elapsed_ms;
    reports.iter().map(|report| get_lead(report).abs()).fold(0.0, f32::max)
}

/// A hash of the steps between reports, which depends on neither the start position nor the times.
pub(super) fn hash_steps(reports: &[Report]) -> u32 {
    reports.array_windows().fold(0, |hash: u32, [from, to]| {
        let Point { x, y } = to.position - from.position;
        (hash.rotate_left(13) ^ x.to_bits() ^ y.to_bits().rotate_left(16)).wrapping_mul(0x9E37_79B1)
    })
}

/// The level of white noise that has the same finite differences as the path, sampled evenly in a parameter.
fn measure_residual_px(reports: &[Report], get_parameter: &dyn Fn(usize) -> f32) -> f32 {
    let last_index = reports.len() - 1;
    let mut buffer = [Point::default(); POINT_COUNT];
    let mut points = &mut buffer[..POINT_COUNT.min(reports.len())];
    let step = get_parameter(last_index) / (points.len() - 1) as f32;
    let mut next = 1;
    for (index, point) in points.iter_mut().enumerate() {
        let parameter = index as f32 * step;
        while next < last_index && get_parameter(next) < parameter {
            next += 1;
        }
        let (from, to) = (get_parameter(next - 1), get_parameter(next));
        *point = reports[next - 1]
            .position
            .interpolate_toward(reports[next].position, (parameter - from) / (to - from));
    }

    let order = (points.len() - 4).clamp(2, MAX_ORDER);
    for _ in 0..order {
        for index in 1..points.len() {
            points[index - 1] = points[index] - points[index - 1];
        }
        points.split_off_last_mut();
    }
    let square_sum: f32 = points.iter().map(|point| point.dot(*point)).sum();
    (square_sum / points.len() as f32).sqrt() / NOISE_GAINS[order]
}
