//! What the tests of saved machines share.

/// Checks that a save at every step, in either format, goes on as the machine itself does.
pub fn resumes_anywhere<M>(mut machine: M, expected: &[M::Item])
where
    M: Iterator<Item: std::fmt::Debug + PartialEq> + serde::Serialize + serde::de::DeserializeOwned,
{
    for done in 0..=expected.len() + 1 {
        let text = serde_json::to_string(&machine).unwrap();
        let sorted: serde_json::Value = serde_json::from_str(&text).unwrap();
        let bytes = postcard::to_allocvec(&machine).unwrap();
        let copies: [M; 3] = [
            serde_json::from_str(&text).unwrap(),
            serde_json::from_value(sorted).unwrap(),
            postcard::from_bytes(&bytes).unwrap(),
        ];
        for copy in copies {
            assert_eq!(
                copy.collect::<Vec<_>>(),
                expected[done.min(expected.len())..],
                "from {text}"
            );
        }
        machine.next();
    }
}
