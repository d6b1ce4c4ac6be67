//! The union of two copies of a log. Records are the same whatever the order of their keys.

use std::collections::HashSet;

use serde_json::Value;

use crate::state::events::{EVENTS_FILE, OVERTURNED, REINSTATED};
use crate::state::{records, time_in};

pub(super) struct Difference {
    /// Both are oldest first.
    pub unsent: Vec<Value>,
    pub missing: Vec<Value>,
    /// They stay where they are.
    pub unreadable: usize,
}

impl Difference {
    pub fn between(file: &str, local: &str, remote: Vec<Value>) -> Self {
        let (mut unreadable, mut own) = (0, Vec::new());
        for record in records::<Value>(local) {
            unreadable += usize::from(record.is_none());
            own.extend(record.filter(|record| is_shared(file, record)));
        }
        let theirs = remote.into_iter().filter(|record| is_shared(file, record));
        let keyed = |record: Value| (identity(&record), record);
        let own: Vec<_> = own.into_iter().map(keyed).collect();
        let theirs: Vec<_> = theirs.map(keyed).collect();
        Self { unsent: only_in(&own, &theirs), missing: only_in(&theirs, &own), unreadable }
    }
}

pub(super) fn identity(record: &Value) -> String {
    let mut sorted = record.clone();
    sorted.sort_all_objects();
    sorted.to_string()
}

/// Of the events, only people's and Nando's rulings: the rest say who reviewed what, and when.
fn is_shared(file: &str, record: &Value) -> bool {
    record.is_object()
        && (file != EVENTS_FILE || [OVERTURNED, REINSTATED].iter().any(|it| record["event"] == *it))
}

fn only_in(these: &[(String, Value)], others: &[(String, Value)]) -> Vec<Value> {
    let mut known: HashSet<&str> = others.iter().map(|(identity, _)| identity.as_str()).collect();
    let new = these.iter().filter(|(identity, _)| known.insert(identity));
    let mut new: Vec<Value> = new.map(|(_, record)| record.clone()).collect();
    new.sort_by_cached_key(|record| time_in(&record["ts"]).or(time_in(&record["date"])));
    new
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(mangle::seeded(256))]

        #[test]
        fn both_sides_end_with_each_record_once(own: Vec<u8>, theirs: Vec<u8>) {
            let mut local: String = own.iter().map(|n| format!("{{\"b\": 1, \"n\": {n}}}\r\n")).collect();
            let mut remote: Vec<Value> = theirs.iter().map(|n| json!({"n": n, "b": 1})).collect();
            let first = Difference::between("learnings.jsonl", &local, remote.clone());
            let [own, theirs] = [own, theirs].map(HashSet::<u8>::from_iter);
            prop_assert_eq!(first.unsent.len(), (&own - &theirs).len());
            prop_assert_eq!(first.missing.len(), (&theirs - &own).len());

            local.extend(first.missing.iter().map(|record| format!("{record}\n")));
            remote.extend(first.unsent);
            let second = Difference::between("learnings.jsonl", &local, remote);
            prop_assert!(second.unsent.is_empty() && second.missing.is_empty());
        }
    }
}
