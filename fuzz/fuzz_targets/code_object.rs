#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = gpuir::CodeObject::read(bytes);
});
