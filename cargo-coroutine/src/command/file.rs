//! Reads a source file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use cargo_coroutine::Source;

const MAX_MIB: u64 = 4;

pub fn read(path: &Path) -> io::Result<Source> {
    let read = || {
        let mut bytes = Vec::new();
        // A pipe has no length to ask for.
        if File::open(path)?
            .take((MAX_MIB << 20) + 1)
            .read_to_end(&mut bytes)? as u64
            > MAX_MIB << 20
        {
            return Err(io::Error::other(format!(
                "it is larger than the limit of {MAX_MIB} MiB"
            )));
        }
        String::from_utf8(bytes)
            .map_err(|_| io::Error::other("it is not UTF-8, as Rust source must be"))
    };
    match read() {
        Ok(text) => Ok(Source::new(&text)),
        Err(error) => Err(io::Error::other(format!(
            "cannot read `{}`: {error}",
            path.display()
        ))),
    }
}
