//! Counts the instructions of each round, by running this program again under callgrind.
//!
//! A count does not depend on where the code lies in memory or on what else the machine is doing.

use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

const IS_COUNTED: &str = "BENCH_UNDER_CALLGRIND";

/// callgrind writes out its counts and clears them whenever this is called.
#[inline(never)]
fn end_of_part() {
    black_box(end_of_part as fn());
}

/// The counts, if the command line has `--instructions`.
pub fn if_asked<T>(rounds: &[fn() -> T]) -> Option<Vec<u64>> {
    env::args()
        .any(|argument| argument == "--instructions")
        .then(|| count(rounds))
}

/// The instructions that each of `rounds` runs. Under callgrind, runs them and exits instead.
fn count<T>(rounds: &[fn() -> T]) -> Vec<u64> {
    if env::var_os(IS_COUNTED).is_some() {
        end_of_part();
        for round in rounds {
            black_box(round());
            end_of_part();
        }
        std::process::exit(0);
    }
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("callgrind");
    fs::create_dir_all(&folder).expect("cannot create a folder for callgrind's output");
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--dump-instr=yes"])
        .args(["--dump-before=*::end_of_part", "--callgrind-out-file=part"])
        .arg(env::current_exe().expect("cannot find this program"))
        .args(env::args().skip(1))
        .env(IS_COUNTED, "1")
        .current_dir(&folder)
        .status()
        .expect("`--instructions` needs valgrind on the PATH");
    assert!(status.success(), "valgrind failed: {status}");
    // Parts count from 1, and the first is the program's start.
    let total = |round: usize| {
        let part = fs::read_to_string(folder.join(format!("part.{}", round + 2))).ok()?;
        let total = part
            .lines()
            .find_map(|line| line.strip_prefix("totals: "))?;
        total.trim().parse().ok()
    };
    (0..rounds.len())
        .map(|round| total(round).expect("callgrind wrote no total for a round"))
        .collect()
}
