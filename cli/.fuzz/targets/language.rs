//! Any bytes as a language pack.

#![no_main]

use stillyou::{Language, Models};
use stillyou_fuzz::{EVENTS, MODELS, PROFILE, fix_checksum, run_all_methods};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(language) = Language::from_bytes(&fix_checksum(bytes)) {
        run_all_methods(&Models { language: Some(language), ..MODELS.clone() }, &PROFILE, &EVENTS);
    }
});
