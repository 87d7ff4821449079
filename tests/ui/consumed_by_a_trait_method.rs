use coroutine_core::prelude::*;

struct Builder(String);

trait Finish {
    fn finish(self) -> u32;
}

impl Finish for Builder {
    fn finish(self) -> u32 {
        self.0.len() as u32
    }
}

#[co::coroutine(yields = u32)]
fn body(builder: Builder) {
    let length = builder.finish();
    yield_!(length);
}

fn main() {
    let _ = body(Builder(String::new()));
}
