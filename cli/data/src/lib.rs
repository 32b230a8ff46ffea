//! Traces, data sets, error rates and multi-day scenarios: what the `stillyou` command and its trainer share.

pub mod activity;
pub mod dataset;
pub mod rates;
pub mod scenario;
pub mod stats;
pub mod table;
pub mod trace;
