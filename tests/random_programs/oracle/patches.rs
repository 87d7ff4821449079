//! What edited scripts call, and the check of old saves in new code.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::formats::Format;

pub fn mix(values: &[u32]) -> u32 {
    (values.iter()).fold(7, |mixed: u32, value| mixed.wrapping_mul(1009) ^ value)
}

pub fn forwards(first: u32, second: u32, (): ()) -> u32 {
    mix(&[first, second])
}

pub fn backwards(second: u32, first: u32, (): ()) -> u32 {
    mix(&[first, second])
}

/// `positions` has for each stop of `old` the same one in `yields`, which are those of `new`.
pub fn carry_over<Old, New>(
    mut old: Old,
    new: New,
    positions: &[Option<usize>],
    yields: &[u32],
    must_load: bool,
) -> Result<(), String>
where
    Old: Iterator + Serialize,
    New: Iterator<Item = u32> + DeserializeOwned,
{
    if !new.eq(yields.iter().copied()) {
        return Err("the model of the script is wrong".to_owned());
    }
    for position in positions {
        old.next();
        let expected = position.map(|position| &yields[position + 1..]);
        for format in Format::ALL {
            let fault = match format.read::<New>(&format.write(&old)).map(Vec::from_iter) {
                Ok(rest) if Some(&rest[..]) != expected => {
                    format!("gives {rest:?}, not {expected:?}")
                }
                Err(error) if must_load => format!("is refused: {error}"),
                _ => continue,
            };
            let save = serde_json::to_string(&old).unwrap();
            return Err(format!("in {format:?}, {save} {fault}"));
        }
    }
    Ok(())
}

pub fn note(_: u32) {}

/// For unnamed states. Each of `stops` is the position of a save's yield among the stops of `new`, if it is
/// still there, and whether it must load. Gives as JSON how many load, and how many are still there.
pub fn find_places<Old, New>(mut old: Old, new: New, stops: &[(Option<usize>, bool)]) -> String
where
    Old: Iterator + Serialize,
    New: Iterator + DeserializeOwned,
{
    let (total, mut loaded) = (new.count(), 0);
    for (stop, &(position, must_load)) in stops.iter().enumerate() {
        old.next();
        let read = Format::Json.read::<New>(&Format::Json.write(&old));
        match read.map(|rest| total - 1 - rest.count()) {
            Ok(found) if Some(found) == position => loaded += 1,
            Ok(found) => return format!("stop {stop} is taken for {found}, not {position:?}"),
            Err(error) if must_load => return format!("stop {stop} is refused: {error}"),
            Err(_) => {}
        }
    }
    let present = stops.iter().filter(|(position, _)| position.is_some());
    format!("[{loaded}, {}]", present.count())
}
