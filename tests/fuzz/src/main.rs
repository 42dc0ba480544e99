//! libFuzzer's entry point.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| eddyline_fuzz::exercise(bytes));
