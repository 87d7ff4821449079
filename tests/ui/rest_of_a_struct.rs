use coroutine_core::prelude::*;

struct Guard(u32);

impl Drop for Guard {
    fn drop(&mut self) {}
}

struct Job {
    first: Guard,
    _second: Guard,
}

#[co::coroutine(yields = u32)]
fn body(job: Job) {
    let _first = job.first;
    yield_!(0);
}

fn main() {
    let _ = body(Job { first: Guard(Guard(1).0), _second: Guard(2) });
}
