//! The experiments of Fridman et al. 2015.

mod authors;
mod background;
mod classifiers;
mod cohort;
mod folds;
mod fusion;
mod heat_map;
pub mod shipped;
mod takeover;
mod writing;

use anyhow::Result;

use super::context::EvaluationContext;
use super::stats::compute_quantile;
use crate::progress;
use crate::report::Section;
use cohort::{Outcome, PAPER_COHORT_SIZE, PersonFolds};
use folds::Fold;

const WINDOWS_S: [f32; 7] = [10.0, 30.0, 60.0, 120.0, 300.0, 600.0, 1200.0];
const PROTOCOL: &str = "Each person's active time is cut into five folds. Three train, one characterizes the sensors \
    and one tests, in five rotations. The others in a cohort are both the background and the impostors. Windows \
    overlap, in steps of 10 s up to a minute and of 60 s above. Rates are over the windows that get a decision.";

/// A section for each experiment that the data allows.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let people = context.map_people("Fridman, folds", |_, person| Ok(Fold::split_person(person, None)))?;
    let (fusion_section, outcomes) =
        run_protocol(context, &people, Section::new("fridman_fusion", "Fridman: sensors and their fusion"))?;
    let mut sections = vec![fusion_section];

    let pairs: Vec<_> = context.people.iter().zip(&context.mouse_users).collect();
    if pairs.len() > 1 {
        let paired = progress::map_parallel("Fridman, pairs", &pairs, |&(typist, mouse_user)| {
            Ok(Fold::split_person(typist, Some(mouse_user)))
        })?;
        let section = Section::new("fridman_paired", "Fridman: twelve sensors, on paired people").with_text(format!(
            "These {} people do not exist: each is one typist's keys with another person's mouse. That makes the two \
             kinds of sensor independent, which flatters their fusion. A mouse window is at most one of its own folds.",
            pairs.len()
        ));
        sections.push(run_protocol(context, &paired, section)?.0);
    }
    if context.has_free_typing() {
        sections.push(writing::create_section(context, &outcomes)?);
    }
    let background_section = Section::new("fridman_background", "Fridman: with the impostors known in training").with_text(
        "The shipped method knows only the training population. Here the histogram sensors take the other people as \
         their background, as the paper's do, on the same windows as the methods side by side. Each mouse bin \
         holds an equal share of everybody's enrollment.",
    );
    sections.push(background_section.with_table(background::create_table(context)?));
    sections.extend(heat_map::create_section(context.people.iter().chain(&context.mouse_users)));
    Ok(sections)
}

/// Runs the paper's protocol at each window length that nearly fits in the median fold.
fn run_protocol(
    context: &EvaluationContext,
    people: &[PersonFolds],
    section: Section,
) -> Result<(Section, Vec<Outcome>)> {
    let fold_s = compute_quantile(people.iter().flatten().map(|fold| fold.get_span_s().into()), 0.5) as f32;
    let windows_s = &WINDOWS_S[..WINDOWS_S.partition_point(|&seconds| 0.8 * seconds <= fold_s).max(1)];
    let pack = context.models.get_language()?;
    let cohorts = cohort::split_into_cohorts(people, PAPER_COHORT_SIZE);
    let cohort_outcomes = progress::map_parallel("Fridman, cohorts", &cohorts, |&people| {
        Ok(cohort::run_cohort(people, windows_s, Some(pack)))
    })?;
    let outcomes = cohort::merge_outcomes(cohort_outcomes);
    let section = section.with_text(format!("{PROTOCOL} The median fold lasts {fold_s:.0} s."));
    Ok((fusion::add_experiments(section, people, windows_s, &outcomes), outcomes))
}
