// What the refused programs and the mended ones both use.

fn first(numbers: &[u32]) -> &u32 {
    &numbers[0]
}
fn eat<T>(_: T) {}
macro_rules! swallow {
    ($value:expr) => {
        eat($value)
    };
}
struct Loud<'a>(&'a u32);
impl Drop for Loud<'_> {
    fn drop(&mut self) {}
}
#[derive(Default)]
struct Pair {
    left: String,
    right: String,
}
impl Pair {
    fn letters(&self) -> impl Iterator<Item = char> {
        self.left.chars().chain(self.right.chars())
    }
}
