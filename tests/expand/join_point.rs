#[co::coroutine(yields = &'static str)]
fn join_point(name: String, is_shy: bool) {
    if is_shy {
        yield_!("...");
    }
    println!("I am {name}");
    yield_!("And you?");
}
