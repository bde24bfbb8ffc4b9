//! Any bytes decode to the same keys, however they are split, and to no more keys than bytes.
#![no_main]

use ssh2048::internals::decode_keys;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let keys = decode_keys(std::iter::once(bytes));
    assert!(keys.len() <= bytes.len());
    assert_eq!(decode_keys(bytes.chunks(1)), keys);
});
