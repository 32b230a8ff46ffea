//! Any bytes as a population model.

#![no_main]

use stillyou::{Models, Population};
use stillyou_fuzz::{EVENTS, MODELS, PROFILE, fix_checksum, run_all_methods};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(population) = Population::from_bytes(&fix_checksum(bytes)) {
        run_all_methods(&Models { population: population.into(), ..MODELS.clone() }, &PROFILE, &EVENTS);
    }
});
