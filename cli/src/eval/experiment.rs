//! The experiments, in the report's order.

use anyhow::Result;
use stillyou::Method;

use super::context::EvaluationContext;
use super::stress::{change, creep, hardware, mimic, script};
use super::{days, fridman, locklear, recognition, sensors, takeover, verification};
use crate::report::Section;

/// One part of the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Experiment {
    /// Proofs passed, false alarms and takeovers over several days and many pages
    Days,
    /// Each method's error rates on single windows
    Verification,
    /// False alarms, and how soon an intruder is caught
    Takeover,
    /// Who is called the owner, from a cold start
    Recognition,
    /// What each of the default method's sensors contributes
    Sensors,
    /// Probes replayed with another clock, report rate or zoom
    Hardware,
    /// The owner's mouse with a stranger's keys, and the reverse
    Mimic,
    /// An intruder who works in short turns between the owner's
    Creep,
    /// An owner whose typing changes permanently
    Change,
    /// Scripts that type with constant or random delays
    Script,
    /// The experiments of Fridman et al. 2015
    Fridman,
    /// The experiments of Locklear et al. 2014
    Locklear,
}

impl Experiment {
    /// Its name in `--only`.
    pub fn get_name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The first requirement that `context` does not meet.
    pub fn find_unmet_requirement(self, context: &EvaluationContext) -> Option<&'static str> {
        let typing = (context.has_free_typing(), "needs probes of 300 key presses");
        let default = (context.methods.contains(&Method::Default), "needs the default method");
        let fridman = (context.methods.contains(&Method::Fridman), "needs the fridman method");
        let locklear = (context.methods.contains(&Method::Locklear), "needs the locklear method");
        let others = (context.people.len() > 1, "needs two people");
        let mouse = (context.mouse_users.len() > 1, "needs --mouse, with two people");
        let days = (context.has_several_days(), "needs traces of two or more days for most people");
        let requirements: &[_] = match self {
            Self::Verification | Self::Takeover => &[],
            Self::Days => &[default, days],
            Self::Recognition => &[typing],
            Self::Sensors | Self::Hardware => &[default],
            Self::Mimic => &[default, typing, mouse],
            Self::Creep | Self::Change => &[default, typing, others],
            Self::Script => &[default, typing],
            Self::Fridman => &[fridman, others],
            Self::Locklear => &[locklear, typing, others],
        };
        requirements.iter().find(|(is_met, _)| !is_met).map(|&(_, message)| message)
    }

    /// Runs it, and returns its sections of the report.
    pub fn run_experiment(self, context: &EvaluationContext) -> Result<Vec<Section>> {
        match self {
            Self::Days => days::run_experiment(context),
            Self::Verification => verification::run_experiment(context),
            Self::Takeover => takeover::run_experiment(context),
            Self::Recognition => recognition::run_experiment(context),
            Self::Sensors => sensors::run_experiment(context),
            Self::Hardware => hardware::run_experiment(context),
            Self::Mimic => mimic::run_experiment(context),
            Self::Creep => creep::run_experiment(context),
            Self::Change => change::run_experiment(context),
            Self::Script => script::run_experiment(context),
            Self::Fridman => fridman::run_experiment(context),
            Self::Locklear => locklear::run_experiment(context),
        }
    }
}
