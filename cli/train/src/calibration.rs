//! Fits the default method's fusion, and chooses its sensors, on people that the networks never saw.

use crate::regression::{compute_dot, fit_logistic};
use anyhow::{Result, ensure};
use stillyou::fusion::calibrated::{PART, SOLO_PART, TERMS, compute_terms};
use stillyou::sensor::{MatcherSet, SensorSet, keys::choices};
use stillyou::{Enrollment, Event, Modality, Models, Numbers, Population, Window};
use stillyou_data::rates::compute_equal_error_rate;

/// A sensor joins the default method if it reduces the cross-entropy by this share.
const MIN_GAIN: f64 = 0.02;

/// One window against one profile, with the calibration terms of each sensor.
pub struct Trial {
    is_owner: bool,
    /// Trials of the same owner stay in one fold of the cross-validation.
    owner: usize,
    terms: Vec<Option<[f32; TERMS]>>,
}

/// The sensors of one modality that could join the default method. The first always does.
pub struct Candidates {
    sensor_set: SensorSet,
    /// The papers' sensors are measured but never taken, since the default wasm lacks them.
    usable: Vec<bool>,
}

/// An enrolled owner, against whom trials are scored.
pub struct EnrolledOwner<'a> {
    sensor_set: &'a SensorSet,
    matchers: MatcherSet,
    owner: usize,
}

impl Candidates {
    /// The sensors of `modality` that `population` and the language pack of `models` can build, except `key-choices`.
    pub fn new(modality: Modality, models: &Models, population: &Population) -> Result<Self> {
        let (default_models, mut full_models) = (Models::new(population.clone()), models.clone());
        full_models.population = default_models.population.clone();
        let is_buildable = |models: &Models, name: &str| {
            models
                .select_sensors(&|known| known == name)
                .is_ok_and(|alone| alone.iter_sensors().all(|(_, found)| found == modality))
        };
        let sensor_set =
            full_models.select_sensors(&|name| name != choices::NAME && is_buildable(&full_models, name))?;
        let is_default_sensor = |name: &str| {
            SensorSet::new(population, &|known| known == name)
                .is_ok_and(|found| found.iter_sensors().count() > 0)
        };
        Ok(Self {
            usable: sensor_set.iter_sensors().map(|(name, _)| is_default_sensor(name)).collect(),
            sensor_set,
        })
    }

    pub fn enroll_owner(&self, owner: usize, enrollment: Vec<Event>) -> EnrolledOwner<'_> {
        let mut builder = Enrollment::with_sensor_set(self.sensor_set.clone());
        enrollment.into_iter().for_each(|event| builder.push_event(event));
        let profile = builder.finish();
        let variant = &profile.get_variants()[0];
        EnrolledOwner {
            matchers: self.sensor_set.create_matchers(variant, variant),
            sensor_set: &self.sensor_set,
            owner,
        }
    }
}

impl EnrolledOwner<'_> {
    pub fn create_trial(&self, window: Vec<Event>, is_owner: bool) -> Trial {
        let window = Window::new(self.sensor_set, window);
        let tables = window.get_tables(&self.matchers);
        let sensor = |(index, (_, modality))| {
            let evidence = self.matchers.score_window(index, &tables)?;
            Some(compute_terms(
                evidence,
                modality,
                tables.0[index].sample_count,
                self.matchers.get_sensor_sample_count(index),
            ))
        };
        Trial {
            is_owner,
            owner: self.owner,
            terms: self.sensor_set.iter_sensors().enumerate().map(sensor).collect(),
        }
    }
}

/// What one sensor adds to the others of the default method, on held-out people.
pub struct Contribution {
    /// The sensor.
    pub sensor: &'static str,
    /// Whether the default method takes it in.
    pub is_used: bool,
    /// Its equal error rate alone, over windows of all lengths.
    pub solo_error_rate: f64,
    /// The share of the cross-entropy that it takes off the chosen sensors' without it.
    pub gain: f64,
}

/// Chooses among the candidates, and puts their weights in the population model.
pub fn fit_fusion(
    candidates: &Candidates,
    trials: &[Trial],
    population: &mut Population,
) -> Result<Vec<Contribution>> {
    let sensors: Vec<_> = candidates.sensor_set.iter_sensors().collect();
    let evaluate_sensors = |chosen: &[usize]| compute_cross_entropy(trials, &cross_validate(trials, chosen));
    let with = |chosen: &[usize], more: usize| [chosen, &[more]].concat();
    let mut chosen = vec![0];
    loop {
        let others = (0..sensors.len()).filter(|index| !chosen.contains(index) && candidates.usable[*index]);
        match others
            .map(|index| (evaluate_sensors(&with(&chosen, index)), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
        {
            Some((entropy, index)) if entropy < evaluate_sensors(&chosen) * (1.0 - MIN_GAIN) => {
                chosen.push(index)
            }
            _ => break,
        }
    }
    let weights = fit_weights(trials, &chosen);
    ensure!(
        weights.iter().all(|weight| weight.is_finite()),
        "the people are too few or too alike to calibrate on"
    );
    sensors.iter().for_each(|(name, _)| population.remove(name, PART));
    for (&index, weights) in chosen.iter().zip(weights.chunks(TERMS)) {
        population.set(sensors[index].0, PART, to_numbers(weights));
    }

    let contribution = |(index, &(sensor, _))| {
        let without: Vec<usize> = chosen.iter().copied().filter(|&other| other != index).collect();
        let alone = cross_validate(trials, &[index]);
        let side = |is_owner| {
            trials
                .iter()
                .zip(&alone)
                .filter(|(trial, _)| trial.is_owner == is_owner)
                .map(|(_, &score)| score as f32)
                .collect::<Vec<_>>()
        };
        let gain = 1.0 - evaluate_sensors(&with(&without, index)) / evaluate_sensors(&without);
        Contribution {
            sensor,
            is_used: chosen.contains(&index),
            solo_error_rate: compute_equal_error_rate(&side(true), &side(false)),
            gain,
        }
    };
    Ok(sensors.iter().enumerate().map(contribution).collect())
}

/// Like [`fit_fusion`], for sensors of which one often abstains. The joint weights are fitted on the trials that the
/// default sensors all scored, and each chosen sensor gets a calibration of its own for the other trials.
pub fn fit_with_fallback(
    candidates: &Candidates,
    mut trials: Vec<Trial>,
    population: &mut Population,
) -> Result<Vec<Contribution>> {
    let sensors =
        candidates.sensor_set.iter_sensors().enumerate().filter(|&(index, _)| candidates.usable[index]);
    let solo_weights: Vec<_> =
        sensors.map(|(index, (name, _))| (name, fit_weights(&trials, &[index]))).collect();
    trials.retain(|trial| {
        trial.terms.iter().zip(&candidates.usable).all(|(terms, usable)| terms.is_some() || !usable)
    });
    let contributions = fit_fusion(candidates, &trials, population)?;
    for (name, weights) in solo_weights {
        population.set(name, SOLO_PART, to_numbers(&weights));
    }
    Ok(contributions)
}

/// Puts `sensor`, whose evidence is already a log-likelihood ratio, in the default method.
pub fn set_identity_calibration(sensor: &str, population: &mut Population) {
    // The first term is the evidence, discounted a little in short windows.
    let weights: [f32; TERMS] = std::array::from_fn(|term| if term == 0 { 1.0 } else { 0.0 });
    population.set(sensor, PART, Numbers::Exact(weights.into()));
}

fn get_features(trial: &Trial, sensors: &[usize]) -> Vec<f64> {
    sensors.iter().flat_map(|&sensor| trial.terms[sensor].unwrap_or_default()).map(f64::from).collect()
}

/// Each trial's score, by weights fitted on the other half of the owners.
fn cross_validate(trials: &[Trial], sensors: &[usize]) -> Vec<f64> {
    let without = |half: usize| fit_weights(trials.iter().filter(|trial| trial.owner % 2 != half), sensors);
    let weights = [without(0), without(1)];
    trials.iter().map(|trial| compute_dot(&get_features(trial, sensors), &weights[trial.owner % 2])).collect()
}

fn compute_cross_entropy(trials: &[Trial], scores: &[f64]) -> f64 {
    let loss = |(trial, &score): (&Trial, &f64)| {
        (if trial.is_owner { -score } else { score }).min(50.0).exp().ln_1p()
    };
    trials.iter().zip(scores).map(loss).sum::<f64>() / trials.len() as f64
}

/// Owner and intruder trials are equally many, so the fitted log-odds are log-likelihood ratios.
fn fit_weights<'a>(trials: impl IntoIterator<Item = &'a Trial>, sensors: &[usize]) -> Vec<f64> {
    let samples: Vec<_> =
        trials.into_iter().map(|trial| (get_features(trial, sensors), trial.is_owner)).collect();
    fit_logistic(&samples, sensors.len() * TERMS)
}

fn to_numbers(weights: &[f64]) -> Numbers {
    Numbers::Exact(weights.iter().map(|&weight| weight as f32).collect())
}
