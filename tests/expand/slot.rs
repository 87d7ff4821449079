#[co::coroutine(yields = u8)]
fn slot() {
    let mut buffer = [0; 1024];
    for i in 0..1024 {
        buffer[i] += 1;
        yield_!(buffer[i / 2]);
    }
}
