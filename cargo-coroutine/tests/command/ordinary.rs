// Not a module: `check.rs` builds it as a crate. Each of these is wrong without its yields too.

use coroutine_core::prelude::*;

#[co::coroutine(yields = u32)]
pub fn between_yields(v: Vec<u32>) {
    let unused = 1;
    yield_!(1);
    let r;
    {
        let x = 1;
        r = &x;
    }
    let (a, text) = (&v, String::new());
    drop((v, text, text));
    println!("{r} {a:?}");
    yield_!(2);
}

#[co::coroutine(yields = u32)]
pub fn scope_ends_first() {
    let mut names = Vec::new();
    for number in 0..3 {
        let name = format!("{number}");
        names.push(name.as_str());
    }
    yield_!(1);
    println!("{names:?}");
}

#[co::coroutine(yields = u32)]
pub fn temporary_ends_first(id: u32) {
    let name = format!("u{id}").as_str().trim();
    yield_!(1);
    println!("{name}");
}

#[co::coroutine(yields = u32)]
pub fn needs_to_be_static(name: String) {
    std::thread::spawn(|| println!("{name}"));
    yield_!(1);
    println!("{name}");
}
