//! The methods side by side, on single windows.

use anyhow::Result;
use stillyou::{Event, Method};

use super::context::EvaluationContext;
use super::stats::{Estimate, compute_fraction, compute_quantile};
use super::trials::{self, MAX_IMPOSTORS};
use crate::report::{Axis, Cell, Plot, Section, Series, Table};

struct MethodResults {
    summary: Vec<Cell>,
    spread: Vec<Cell>,
    trade_off: Series,
    by_person: Series,
}

/// Each method's error rates, their trade-off and their spread between people.
pub fn run_experiment(context: &EvaluationContext) -> Result<Vec<Section>> {
    let results =
        context.methods.iter().map(|&method| measure_method(context, method)).collect::<Result<Vec<_>>>()?;
    let unit = match context.window_s {
        0 => "whole traces".into(),
        seconds => format!("windows of {seconds} s"),
    };
    let summary = Table::new(
        "methods",
        format!("Error rates on {unit}"),
        [
            "Method",
            "EER (%)",
            "AUC",
            "FAR at 0 (%)",
            "FRR at 0 (%)",
            "People",
            "Genuine trials",
            "Impostor trials",
        ],
    );
    let spread = Table::new(
        "spread",
        "Each person's EER, at a threshold of their own",
        ["Method", "Mean (%)", "Median (%)", "90th percentile (%)", "Worst (%)"],
    );
    let summary = summary.with_rows(results.iter().map(|results| results.summary.clone()));
    let spread = spread.with_rows(results.iter().map(|results| results.spread.clone()));
    let (trade_offs, by_person): (Vec<_>, Vec<_>) =
        results.into_iter().map(|results| (results.trade_off, results.by_person)).unzip();
    let section = Section::new("verification", "The methods side by side")
        .with_text(format!(
            "{} The equal error rate (EER) is at one threshold for everybody. FAR is the share of impostors' \
             trials accepted, and FRR the share of owners' trials rejected. Brackets hold 95% bootstrap intervals \
             over people.",
            context.plan
        ))
        .with_table(summary)
        .with_plot(Plot::from_series(
            "det",
            "Detection error trade-off",
            Axis::new_log("Impostors accepted (%)", 0.01),
            Axis::new_log("Owners rejected (%)", 0.1),
            trade_offs,
        ))
        .with_plot(Plot::from_series(
            "by_person",
            "The spread between people",
            Axis::new_linear("People, easiest first (%)"),
            Axis::new_linear("Their own EER (%)"),
            by_person,
        ))
        .with_table(spread);
    Ok(vec![section])
}

fn measure_method(context: &EvaluationContext, method: Method) -> Result<MethodResults> {
    let name = method.get_name();
    let people = trials::run_trials(
        context,
        &format!("Verification, {name}"),
        method,
        MAX_IMPOSTORS,
        <[Event]>::to_vec,
        trials::score_window,
    )?;
    let ranking = trials::rank_trials(&people, |&score| score);
    let eer = Estimate::new(people.len(), |multiplicities| {
        ranking.compute_weighted_equal_error_rate(|_, [owner, source]| {
            multiplicities[owner as usize] * if source == owner { 1 } else { multiplicities[source as usize] }
        })
    });
    let mut person_eers: Vec<_> = people
        .chunks(1)
        .map(|person| trials::rank_trials(person, |&score| score).compute_equal_error_rate())
        .collect();
    person_eers.retain(|eer| eer.is_finite());
    person_eers.sort_by(f64::total_cmp);
    let list_scores = |is_genuine| {
        people.iter().flatten().filter(move |trial| trial.is_genuine == is_genuine).map(|trial| trial.outcome)
    };
    let create_quantile_cell =
        |fraction| Cell::from_fraction(compute_quantile(person_eers.iter().copied(), fraction));
    Ok(MethodResults {
        summary: vec![
            name.into(),
            eer.to_percent_cell(),
            Cell::Number(ranking.compute_area_under_curve(), 4),
            Cell::from_fraction(compute_fraction(list_scores(false).map(|score| score > 0.0))),
            Cell::from_fraction(compute_fraction(list_scores(true).map(|score| score <= 0.0))),
            person_eers.len().into(),
            list_scores(true).count().into(),
            list_scores(false).count().into(),
        ],
        spread: vec![
            name.into(),
            Cell::from_fraction(person_eers.iter().sum::<f64>() / person_eers.len() as f64),
            create_quantile_cell(0.5),
            create_quantile_cell(0.9),
            create_quantile_cell(1.0),
        ],
        trade_off: Series::new(
            name,
            ranking
                .compute_det_points()
                .iter()
                .map(|rates| (100.0 * rates.false_accept, 100.0 * rates.false_reject)),
        ),
        by_person: Series::new(
            name,
            (1..)
                .zip(&person_eers)
                .map(|(rank, eer)| (f64::from(100 * rank) / person_eers.len() as f64, 100.0 * eer)),
        ),
    })
}
