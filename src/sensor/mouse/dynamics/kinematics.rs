//! How acceleration and jerk depend on the direction of movement.
//!
//! The inertia of the arm and its rotation about wrist and elbow differ by direction, and by person. Acceleration
//! and jerk are divided by the speed, so only the choice of a speed band depends on the scale of the coordinates.

use crate::Point;
use crate::gesture::Stroke;
use crate::sensor::mouse::features::find_speed_band;

/// The number of speed bands.
pub const BAND_COUNT: usize = 3;
/// The number of values for each sample.
pub const VALUE_COUNT: usize = 42;

/// The typical magnitudes of the relative acceleration and jerk in each speed band.
const ACCELERATION_SCALES: [f32; BAND_COUNT] = [0.6, 0.5, 0.4];
const JERK_SCALES: [f32; BAND_COUNT] = [0.4, 0.25, 0.15];

/// Calls `record` with the speed band and the values of each sample at which the pointer moves.
pub fn extract_kinematics(stroke: &Stroke, record: &mut dyn FnMut(usize, &[f32; VALUE_COUNT])) {
    // The accelerations at the preceding samples, the latest first.
    let mut history = [Point::default(); 6];
    for &[first, second, third, fourth] in stroke.samples.array_windows() {
        let (before, step, after) = (second - first, third - second, fourth - third);
        history.copy_within(..5, 1);
        history[0] = Point::default();
        let speed = step.get_length();
        let Some(band) = find_speed_band(speed) else { continue };
        let direction = Point { x: step.x / speed, y: step.y / speed };
        history[0] = compress_derivative(after - before, direction, speed * ACCELERATION_SCALES[band]);
        let jerk =
            compress_derivative((after - step) - (step - before), direction, speed * JERK_SCALES[band]);
        record(band, &compute_values(direction, &history, jerk));
    }
}

/// The tangential (`x`) and normal (`y`) components of `derivative`, compressed to a length under 2. They are 1
/// long at `scale`. The normal component is doubled first, because it is typically half as large.
fn compress_derivative(derivative: Point, direction: Point, scale: f32) -> Point {
    let local = Point { x: direction.dot(derivative), y: 2.0 * direction.cross(derivative) };
    let gain = 2.0 / (local.get_length() + scale);
    Point { x: local.x * gain, y: local.y * gain }
}

/// Stored profiles depend on the order of these values.
#[rustfmt::skip]
fn compute_values(direction: Point, history: &[Point; 6], jerk: Point) -> [f32; VALUE_COUNT] {
    // The circular harmonics of the direction's angle.
    let Point { x: cos1, y: sin1 } = direction;
    let (cos2, sin2) = (cos1 * cos1 - sin1 * sin1, 2.0 * cos1 * sin1);
    let (cos3, sin3) = (cos2 * cos1 - sin2 * sin1, sin2 * cos1 + cos2 * sin1);
    let (cos4, sin4) = (cos2 * cos2 - sin2 * sin2, 2.0 * cos2 * sin2);
    let [Point { x: tangential, y: normal }, _, lag2, lag3, _, lag5] = *history;
    let (product, jerk_product) = (tangential * normal, jerk.x * jerk.y);
    [
        // The distribution of directions.
        cos1, sin1, cos2, sin2, cos3, sin3, cos4, sin4,
        // Acceleration by direction.
        tangential, tangential * cos1, tangential * sin1, tangential * cos2, tangential * sin2,
        normal, normal * cos1, normal * sin1, normal * cos2, normal * sin2,
        product, product * cos1, product * sin1, product * cos2, product * sin2,
        // Higher moments of acceleration and jerk.
        tangential * tangential, normal * normal, product * normal, product * product,
        jerk.x, jerk.x * jerk.x, jerk.y * jerk.y, jerk.x * tangential, jerk.y * normal, jerk.x * normal * normal,
        jerk_product, jerk_product * cos2, jerk_product * sin2,
        // The autocorrelation of acceleration.
        tangential * lag2.x, tangential * lag3.x, tangential * lag5.x,
        normal * lag2.y, normal * lag3.y, normal * lag5.y,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values of a stroke that speeds up from 20 to 40 pixels a sample along `y`, times `gain`.
    fn extract_values(gain: f32) -> [f32; VALUE_COUNT] {
        let samples = [0.0, 20.0, 50.0, 90.0].map(|y| Point { x: 0.0, y: gain * y }).into();
        let mut recorded = Vec::new();
        extract_kinematics(&Stroke { samples, ..Stroke::default() }, &mut |_, values| recorded.push(*values));
        assert_eq!(recorded.len(), 1);
        recorded[0]
    }

    #[test]
    fn values_keep_their_stored_order_and_do_not_depend_on_gain() {
        // The acceleration of 20 pixels against a scale of 0.4 times the speed of 30.
        let tangential = 2.0 * 20.0 / (20.0 + 12.0);
        let mut expected = [0.0; VALUE_COUNT];
        expected[..13].copy_from_slice(&[
            0.,
            1.,
            -1.,
            0.,
            0.,
            -1.,
            1.,
            0.,
            tangential,
            0.,
            tangential,
            -tangential,
            0.,
        ]);
        expected[23] = tangential * tangential;
        assert_eq!(extract_values(1.0), expected);
        assert_eq!(extract_values(4.0), expected);
    }
}
