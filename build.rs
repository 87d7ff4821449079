//! Lets the benchmarks use rustc's unstable `gen` blocks and coroutines when `RUSTC_BOOTSTRAP=1` allows.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(gen_blocks)");
    println!("cargo::rerun-if-env-changed=RUSTC_BOOTSTRAP");
    if std::env::var_os("RUSTC_BOOTSTRAP").is_some_and(|value| value == "1") {
        println!("cargo::rustc-cfg=gen_blocks");
    }
}
