//! Gives WebAssembly a stack for the deepest file that is accepted. The default is 1 MiB.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 32 << 20);
    }
}
