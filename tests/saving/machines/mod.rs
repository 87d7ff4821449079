//! Single machines that format 1 saved at every step, in JSON and in postcard, go on as they would have.

#[allow(dead_code, clippy::all)] // The text of these coroutines cannot change.
mod bodies;
#[allow(dead_code, clippy::all)] // Nor can that of these.
mod named_states;

use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
struct Save {
    coroutine: String,
    /// What the machine had yet to yield.
    rest: Vec<u32>,
    json: String,
    /// In hexadecimal.
    postcard: String,
}

fn resumes<M: Iterator<Item = u32> + DeserializeOwned>(name: &str, _: M) {
    let files = [
        include_str!("../golden/v1.machines.jsonl"),
        include_str!("../golden/v1.named_states.jsonl"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    let saves = lines.map(|line| serde_json::from_str::<Save>(line).unwrap());
    let saves: Vec<_> = saves.filter(|save| save.coroutine == name).collect();
    assert!(saves.len() > 3, "{name} has no saves");
    for save in saves {
        let byte = |at| u8::from_str_radix(&save.postcard[at..at + 2], 16).unwrap();
        let bytes: Vec<_> = (0..save.postcard.len()).step_by(2).map(byte).collect();
        let loaded: [Result<M, String>; 2] = [
            serde_json::from_str(&save.json).map_err(|error| error.to_string()),
            postcard::from_bytes(&bytes).map_err(|error| error.to_string()),
        ];
        for machine in loaded {
            let rest = machine.map(Iterator::collect::<Vec<_>>);
            assert_eq!(rest.as_ref(), Ok(&save.rest), "from {}", save.json);
        }
    }
}

#[test]
fn receivers_that_were_taken_for_moved() {
    resumes("methods", bodies::methods());
}

#[test]
fn temporaries_that_were_not_kept() {
    resumes("temporaries", bodies::temporaries());
    resumes("operands", bodies::operands(1));
}

#[test]
fn parts_that_were_not_kept() {
    resumes("parts", bodies::parts(Vec::new()));
}

#[test]
fn named_states_whose_locals_had_no_marks() {
    resumes("loops", named_states::loops(0));
    resumes("namesakes", named_states::namesakes(0, 0));
}

#[test]
fn finished_values_that_were_saved() {
    resumes("finished", named_states::finished(String::new(), false));
    resumes("concrete", named_states::concrete(String::new(), 0));
}
