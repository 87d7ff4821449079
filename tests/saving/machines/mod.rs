//! Single machines that each format saved at every step, in JSON and in postcard, go on as they would have.

#[allow(dead_code, clippy::all)] // The text of these coroutines cannot change.
mod bodies;
#[allow(clippy::all)] // Nor can that of these.
mod fields;
#[allow(clippy::all)] // Nor of these.
mod format_2;
#[allow(clippy::all)] // Nor of these.
mod format_3;
#[allow(dead_code, clippy::all)] // Nor of these.
mod named_states;
#[allow(clippy::all, unused_assignments, unused_mut)] // Nor of these.
mod operands;
mod receivers;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Save {
    coroutine: String,
    /// What the machine had yet to yield.
    rest: Vec<u32>,
    json: String,
    /// In hexadecimal.
    postcard: String,
}

fn resumes<M: Iterator<Item = u32> + Serialize + DeserializeOwned>(name: &str, _: M) {
    let files = [
        include_str!("../golden/v1.fields.jsonl"),
        include_str!("../golden/v1.machines.jsonl"),
        include_str!("../golden/v1.named_states.jsonl"),
        include_str!("../golden/v2.fields.jsonl"),
        include_str!("../golden/v2.machines.jsonl"),
        include_str!("../golden/v2.operands.jsonl"),
        include_str!("../golden/v3.machines.jsonl"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    let saves = lines.map(|line| serde_json::from_str::<Save>(line).unwrap());
    let saves: Vec<_> = saves.filter(|save| save.coroutine == name).collect();
    assert!(saves.len() > 2, "{name} has no saves");
    for save in saves {
        let byte = |at| u8::from_str_radix(&save.postcard[at..at + 2], 16).unwrap();
        let bytes: Vec<_> = (0..save.postcard.len()).step_by(2).map(byte).collect();
        let from_json = |json: &str| serde_json::from_str(json).map_err(|error| error.to_string());
        let saved_again = |machine: M| from_json(&serde_json::to_string(&machine).unwrap());
        let loaded: [Result<M, String>; 3] = [
            from_json(&save.json),
            from_json(&save.json).and_then(saved_again),
            postcard::from_bytes(&bytes).map_err(|error| error.to_string()),
        ];
        for machine in loaded {
            let rest = machine.map(Iterator::collect::<Vec<_>>);
            assert_eq!(rest.as_ref(), Ok(&save.rest), "from {}", save.json);
        }
    }
}

/// A line for each step.
fn lines<M: Iterator<Item = u32> + Serialize>(name: &str, make: impl Fn() -> M) -> String {
    let (mut machine, all): (_, Vec<_>) = (make(), make().collect());
    let line = |done| {
        let bytes = postcard::to_allocvec(&machine).unwrap();
        let save = Save {
            coroutine: name.to_owned(),
            rest: all[done..].to_vec(),
            json: serde_json::to_string(&machine).unwrap(),
            postcard: bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
        };
        machine.next();
        serde_json::to_string(&save).unwrap() + "\n"
    };
    (0..=all.len()).map(line).collect()
}

fn written() -> String {
    [
        lines("methods", bodies::methods),
        lines("temporaries", bodies::temporaries),
        lines("operands", || bodies::operands(1)),
        lines("loops", || named_states::loops(2)),
        lines("namesakes", || named_states::namesakes(500, 4)),
        lines("finished", || named_states::finished("ab".into(), true)),
        lines("concrete", || named_states::concrete("ab".into(), 2)),
        lines("spelled", format_2::spelled),
        lines("adapted", format_2::adapted),
        lines("marked", || format_3::marked(vec![4, 5])),
    ]
    .concat()
}

/// A change to the compiler can change a mark or a fingerprint, and with that refuse players' saves.
#[test]
fn the_keys_and_the_bytes_have_not_changed() {
    let golden = include_str!("../golden/v3.machines.jsonl");
    assert_eq!(
        written().lines().collect::<Vec<_>>(),
        golden.lines().collect::<Vec<_>>()
    );
}

#[test]
#[ignore = "run once for a new format version, to add its file"]
fn write_the_golden_machines_of_this_version() {
    let name = format!("v{}.machines.jsonl", coroutine_core::save::FORMAT_VERSION);
    std::fs::write(crate::golden::path(&name), written()).unwrap();
}

#[test]
fn questions_borrows_and_holes() {
    resumes("marked", format_3::marked(Vec::new()));
}

#[test]
fn spelled_values_and_adaptors() {
    resumes("spelled", format_2::spelled());
    resumes("adapted", format_2::adapted());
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

#[test]
fn operands_and_temporaries_that_format_2_has_otherwise() {
    resumes("consumed", operands::consumed());
    resumes("numbers", operands::numbers());
    resumes("after_a_temporary", operands::after_a_temporary());
    resumes("on_a_temporary", operands::on_a_temporary());
    resumes("compared", operands::compared());
    resumes("ignored", operands::ignored());
    resumes("extended", operands::extended());
    resumes("chained", operands::chained());
    resumes("indexed", operands::indexed());
    resumes("formatted", operands::formatted());
    resumes("paired", operands::paired());
    resumes("paired_in_tests", operands::paired_in_tests());
}

#[test]
fn locals_that_were_whole_until_a_method_consumed_a_field() {
    resumes("field", fields::field());
    resumes("nested_field", fields::nested_field());
    resumes("boxed_field", fields::boxed_field());
    resumes("used_later", fields::used_later());
    resumes("tuple_field", fields::tuple_field());
    resumes("two_fields", fields::two_fields());
    resumes("shadowing", fields::shadowing());
    resumes("in_a_loop", fields::in_a_loop());
    resumes("of_a_struct", fields::of_a_struct());
    resumes("of_a_temporary", fields::of_a_temporary());
}
