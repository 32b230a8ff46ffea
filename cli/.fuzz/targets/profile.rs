//! Any bytes as a profile.

#![no_main]

use stillyou::Profile;
use stillyou_fuzz::{EVENTS, MODELS, fix_checksum, run_all_methods};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(profile) = Profile::from_bytes(&fix_checksum(bytes)) {
        run_all_methods(&MODELS, &profile, &EVENTS);
    }
});
