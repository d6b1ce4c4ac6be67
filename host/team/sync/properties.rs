use std::collections::HashSet;

use serde_json::json;

use super::merge::{conflicts, merge};
use super::versions::Heads;
use super::*;

/// A base, and two edits of it.
const EDITS: [&str; 2] = [
    "# P\n\n- a\n- b\n\x0c# P\n\n- A\n- b\n\n## One\n\n```\n# x\n```\n\x0c# P\n\n- b\n\n## One\n\ntext\n  more\n\n### Two\n- c\n",
    "\x0cintro\n\n## A\n\n- one\n\n\n\x0c## B\n~~~\n\n- y\n~~~\n## A\n- two\n- one\n",
];

fn shared(text: &str) -> [String; 3] {
    mangle::parts(text).map(|part| LocalText::of(part.as_bytes()).unwrap().text)
}

fn words(text: &str) -> HashSet<&str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
}

#[test]
fn a_merge_loses_no_new_line_and_invents_none() {
    mangle::check(1500, &EDITS, |text| {
        let [base, first, second] = &shared(text);
        let merged = merge(base, [first, second], ["one", "two"]);
        let (known, kept) = (&words(first) | &words(second), words(&merged));
        assert!((&known - &words(base)).is_subset(&kept), "{merged}");
        assert!(kept.is_subset(&known) || !conflicts(&merged).is_empty(), "{merged}");
        assert!(merged.is_empty() || merged.ends_with('\n'));
    });
}

#[test]
fn versions_come_back_from_their_parcels_in_any_order() {
    mangle::check(300, &EDITS, |text| {
        let (mut all, mut objects, mut heads) = (Vec::new(), Vec::new(), Heads::new());
        for text in shared(text) {
            let version = Versions::new(all.clone()).next(&heads, &text);
            heads = Heads::from([version.id.clone()]);
            all.push(version.clone());
            let versions = [("a".to_owned(), vec![version])].into();
            objects.splice(..0, Contents { versions, ..Contents::default() }.pack().unwrap());
            let (mut contents, damaged) = Contents::unpack(objects.clone()).unwrap();
            let mut versions = Versions::new(contents.versions.remove("a").unwrap());
            assert_eq!((damaged, &*versions.text(&versions.heads())), (0, &*text));
        }
    });
}

#[test]
fn whatever_a_parcel_holds_every_clone_ends_up_with_its_text() {
    let version =
        |id, parents: &[&str], edits| json!({"id": id, "parents": parents, "edits": edits});
    let edit = |start, end, text| json!([[{"start": start, "end": end}, text]]);
    let versions = [
        version("1", &[], edit(0, 0, "a\nb\n")),
        version("2", &["1"], edit(1, 2, "c\n")),
        version("3", &["1"], edit(2, 2, "d\n")),
        version("4", &["2", "3"], edit(9, 1, "e\n")),
        version("5", &["5"], edit(0, 1, "")),
    ];
    let parcel = json!({"format": 1, "records": {"a": [{"n": 1}]}, "versions": {"a": versions}});
    let parcel = parcel.to_string().replace(r#"{"id""#, "\n{\"id\"");
    mangle::check(1500, &[&parcel], |text| {
        let object = (parcel::name_of(text.as_bytes()), text.into());
        let Ok((mut contents, _)) = Contents::unpack(vec![object]) else { return };
        let mut versions = Versions::new(contents.versions.remove("a").unwrap_or_default());
        let plan = Plan::new("a", "", &Default::default(), &mut versions, true);
        assert_eq!(plan.merged, *versions.text(&versions.heads()));
        assert!(plan.to_send(&mut versions).is_none());
    });
}

#[test]
fn a_log_owes_nothing_to_a_remote_that_has_what_it_sent() {
    let log = "{\"date\":\"2027-01-02\",\"n\":1.50,\"a\":{\"c\":1e3,\"b\":\"\\u00e9\"}}\r\n{\"ts\":1799920800}\n[1]\n{\n\"n\": -0}\n{\"n";
    mangle::check(1000, &[log], |log| {
        let records = [("a".to_owned(), Difference::between("a", log, Vec::new()).unsent)].into();
        let sent = Contents { records, ..Contents::default() }.pack().unwrap();
        let (mut theirs, damaged) = Contents::unpack(sent).unwrap();
        let second = Difference::between("a", log, theirs.records.remove("a").unwrap_or_default());
        assert_eq!((damaged, second.unsent, second.missing), (0, vec![], vec![]));
    });
}
