//! The covariances of mean features between people, between sessions and between strokes.

use super::augmentation::Device;
use super::session::Pointer;
use crate::rng::SeededRng;
use ndarray::{Array1, Array2, ArrayView2};
use stillyou::Table;
use stillyou::gesture::Parser;
use stillyou::sensor::mouse::dynamics::{Baseline, Group, SHAPE, count_gesture};

/// The number of strokes in a block. The variation between strokes is measured on blocks, because consecutive
/// strokes are correlated.
const BLOCK_STROKE_COUNT: f32 = 20.0;
/// The number of local devices that each session is counted on. The first is the original.
const LOCAL_DEVICE_COUNT: usize = 3;
/// The weight of blocks on a remote desktop, against those on one local device.
const REMOTE_BLOCK_WEIGHT: f32 = 0.3;
/// The fraction of the change from a local device to a remote desktop that counts as variation between sessions.
const REMOTE_SESSION_WEIGHT: f32 = 0.4;
/// People and sessions are weighted by their strokes, up to these numbers.
const MAX_PERSON_WEIGHT: f32 = 2_000.0;
const MAX_SESSION_WEIGHT: f32 = 600.0;

/// One session on one device.
pub struct SessionTables {
    blocks: Vec<Table>,
    pub total: Table,
}

/// One person's sessions, each on several local devices and then on a remote desktop.
pub struct PersonTables {
    site: usize,
    pub sessions: Vec<[SessionTables; LOCAL_DEVICE_COUNT + 1]>,
}

impl PersonTables {
    pub fn new(pointer: &Pointer, rng: &mut SeededRng) -> Self {
        let sessions = pointer.sessions.iter().map(|session| {
            std::array::from_fn(|index| {
                let device = if index == 0 {
                    Device::ORIGINAL
                } else {
                    Device::draw_random(index == LOCAL_DEVICE_COUNT, rng)
                };
                let mut blocks = vec![Table::new(SHAPE)];
                Parser::parse(device.report_events(&session.events), &mut |gesture| {
                    let Some(block) = blocks.last_mut() else { return };
                    count_gesture(gesture, block);
                    block.sample_count += f32::from(u8::from(gesture.is_sample()));
                    if block.sample_count >= BLOCK_STROKE_COUNT {
                        blocks.push(Table::new(SHAPE));
                    }
                });
                SessionTables { total: sum_tables(&blocks), blocks }
            })
        });
        Self { site: pointer.site, sessions: sessions.collect() }
    }

    fn sum_devices(&self, is_remote: bool) -> Table {
        let devices =
            if is_remote { LOCAL_DEVICE_COUNT..LOCAL_DEVICE_COUNT + 1 } else { 0..LOCAL_DEVICE_COUNT };
        sum_tables(
            self.sessions.iter().flat_map(|session| &session[devices.clone()]).map(|tables| &tables.total),
        )
    }
}

pub fn sum_tables<'a>(tables: impl IntoIterator<Item = &'a Table>) -> Table {
    let mut sum = Table::new(SHAPE);
    tables.into_iter().for_each(|table| sum.add(table));
    sum
}

/// The second moments of weighted deviations.
struct Scatter {
    dimension: usize,
    rows: Vec<f32>,
    total_weight: f32,
}

impl Scatter {
    fn new(dimension: usize) -> Self {
        Self { dimension, rows: Vec::new(), total_weight: 0.0 }
    }

    /// Adds the outer product of `deviation` times `correction`, with `weight`.
    fn add_deviation(&mut self, deviation: Array1<f32>, correction: f32, weight: f32) {
        self.rows.extend(deviation * (correction * weight).sqrt());
        self.total_weight += weight;
    }

    fn compute_covariance(&self) -> Array2<f32> {
        let rows = ArrayView2::from_shape((self.rows.len() / self.dimension, self.dimension), &self.rows)
            .expect("each row has `dimension` values");
        rows.t().dot(&rows) / self.total_weight.max(1.0)
    }
}

/// The statistics of one group.
pub struct Covariances {
    /// Between the people of one site.
    pub people: Array2<f32>,
    /// Between one person's sessions and devices.
    pub sessions: Array2<f32>,
    /// Between the strokes of one session.
    pub strokes: Array2<f32>,
    /// The mean of each site, on local devices and on a remote desktop.
    pub cohorts: Vec<Array1<f32>>,
}

impl Covariances {
    /// `people` must be sorted by site.
    pub fn estimate(people: &[&PersonTables], group: &Group, baseline: &Baseline) -> Self {
        let observe = |table: &Table| {
            let observation = baseline.measure_deviations(group, table, 0.5)?;
            Some((Array1::from(observation.values), observation.stroke_count))
        };
        let [mut between_people, mut sessions, mut remote, mut strokes] =
            std::array::from_fn(|_| Scatter::new(group.get_dimension()));
        let mut cohorts = Vec::new();
        for site in people.chunk_by(|a, b| a.site == b.site) {
            for is_remote in [false, true] {
                let means = site.iter().filter_map(|person| observe(&person.sum_devices(is_remote)));
                let (sum, count) = means
                    .fold((Array1::zeros(group.get_dimension()), 0.0), |(sum, count), (mean, _)| {
                        (sum + mean, count + 1.0)
                    });
                cohorts.push(sum / f32::max(count, 1.0));
            }
            let site_mean = &cohorts[cohorts.len() - 2];
            for person in site {
                let total = person.sum_devices(false);
                let Some((person_mean, _)) = observe(&total) else { continue };
                let person_weight = (total.sample_count / LOCAL_DEVICE_COUNT as f32).min(MAX_PERSON_WEIGHT);
                between_people.add_deviation(&person_mean - site_mean, 1.0, person_weight);

                let bessel_correction = person.sessions.len() as f32 / (person.sessions.len() - 1) as f32;
                for devices in &person.sessions {
                    let Some((original_mean, _)) = observe(&devices[0].total) else { continue };
                    for (index, tables) in devices.iter().enumerate() {
                        let Some((mean, stroke_count)) = observe(&tables.total) else { continue };
                        let (is_remote, weight) =
                            (index == LOCAL_DEVICE_COUNT, tables.total.sample_count.min(MAX_SESSION_WEIGHT));
                        if is_remote {
                            remote.add_deviation(&mean - &original_mean, REMOTE_SESSION_WEIGHT, weight);
                        } else {
                            sessions.add_deviation(&mean - &person_mean, bessel_correction, weight);
                        }
                        for (block_mean, block_count) in tables.blocks.iter().filter_map(observe) {
                            let correction = block_count / (1.0 - block_count / stroke_count).max(0.25);
                            let weight = if is_remote { REMOTE_BLOCK_WEIGHT } else { 1.0 };
                            strokes.add_deviation(block_mean - &mean, correction, weight);
                        }
                    }
                }
            }
        }
        Self {
            people: between_people.compute_covariance(),
            sessions: sessions.compute_covariance() + remote.compute_covariance(),
            strokes: strokes.compute_covariance(),
            cohorts,
        }
    }
}
