use super::*;

const BACKLOGS: [&str; 3] = [
    "<!note\n- [ ] Two\n    - [ ] Two\n- [ ] Two\n",
    "# Later\n\n* [X] One &lt;a&#10;\n- [ ] Two\n    - [ ] Two  \n- [ ] Two\n\n```\n- [ ] Code\n```\n<!--\n- [ ] Out\n-->\n",
    "1. [-] A <!-- squad: id=a1 file=\"a b.py\" line=3 issue=#4 --> more\n\
     > - [ ] B <!-- squad: id=A1 status=approved sprint=%31 -->\n- [ ] B <!--squad:id=b-->\n- [x] B <!-- squad: id=b -->",
];

const PROPOSALS: [&str; 5] = [
    "T\n===a\n\tb\n===c\nStatus: done\n",
    "a\rb\r\n\n===\n\n===\n",
    "---\ntitle: \"A\" # b\nstatus: approved\nissue: ~\n---\n# Heading\n\nText\n",
    "Title\n=====\n=====\n\n**Status:** Draft\n| Sprint | 3 |\n| GitHub issue | - |\n\n## Why ##\n\n```\n# no\n```\n",
    "# A\n\n## Status\n\nAccepted\n",
];

fn source(text: impl AsRef<[u8]>) -> Source {
    Source::of(text.as_ref(), "a.md", FILE_LIMIT)
}

fn items(text: impl AsRef<[u8]>) -> Option<Vec<Item>> {
    Some(Backlog::parse(source(text)).ok()?.items)
}

#[test]
fn the_items_are_the_same_however_the_file_was_saved() {
    mangle::check(300, &BACKLOGS, |text| {
        assert_eq!(source(text).bytes(), text.as_bytes());
        let (unix, windows) = mangle::unix_and_windows(text);
        let marked = format!("\u{feff}{windows}");
        let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        assert_eq!(source(&wide).bytes(), wide);
        assert_eq!([items(marked), items(wide)], [items(&unix), items(&unix)]);
    });
}

#[test]
fn a_change_to_one_item_is_read_back_and_changes_no_other() {
    mangle::check(500, &BACKLOGS, |text| {
        let Ok(mut backlog) = Backlog::parse(source(text)) else { return };
        let Some(at) = text.len().checked_rem(backlog.items.len()) else { return };
        let status = Status::value_variants()[text.len() / 3 % 4];
        let id = backlog.items[at].id.clone();
        backlog.update(&id, |item| (item.status, item.issue) = (status, Some(7)));
        assert_eq!(items(backlog.source.bytes()), Some(backlog.items));
    });
}

#[test]
fn a_proposal_keeps_its_issue_and_all_else() {
    mangle::check(500, &PROPOSALS, |text| {
        let Ok(before) = Proposal::parse(source(text)) else { return };
        let fields = |it: &Proposal| (it.title.clone(), it.known_status(), it.sprint.clone());
        let expected = (Some(7), fields(&before));
        let after = Proposal::parse(source(before.with_issue(7).bytes())).unwrap();
        assert_eq!((after.issue, fields(&after)), expected);
    });
}

#[test]
fn a_reworded_copy_never_gains_the_issue_of_its_original() {
    let text = ["A", "B", "B"].map(|it| format!("- [ ] {it} <!-- squad: id=a issue=4 -->\n"));
    let mut backlog = Backlog::parse(source(text.concat())).unwrap();
    backlog.update(&backlog.items[1].id.clone(), |item| item.status = Status::Done);
    let issues = items(backlog.source.bytes()).unwrap().into_iter().map(|item| item.issue);
    assert_eq!(Vec::from_iter(issues), [Some(4), None, None]);
}
