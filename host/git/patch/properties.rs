use diffy::DiffOptions;

use super::*;

const SERIES: [&str; 3] = [
    "From 1 Mon Sep 17 00:00:00 2001\nSubject: A\n\n+ no diff\n---\n\
     diff --git a/a.py b/a.py\nnew file mode 100644\n--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,2 @@\n+a\n+b\n\
     diff --git a/a.py b/c.py\nrename from a.py\nrename to c.py\n--- a/a.py\n+++ b/c.py\n\
     @@ -1,2 +1,2 @@ f\n a\n-b\n+B\n\\ No newline at end of file\n-- \n2.40\n",
    "--- old/x\t2027-01-02\n+++ new/x\t2027-01-02\n@@ -0,0 +1,3 @@\n+a\n+\n+b\n\
     --- old/x\n+++ new/x\n@@ -1 +1 @@\n-a\n+A\n@@ -3,0 +4 @@\n+c\n",
    "diff --git \"a/\\303\\251\" \"b/\\303\\251\"\nnew file mode 120000\n--- /dev/null\n+++ \"b/\\303\\251\"\n\
     @@ -0,0 +1 @@\n+x\ndiff --git a/b.png b/b.png\nnew file mode 100644\nindex 0..1\n\
     Binary files /dev/null and b/b.png differ\n",
];

/// Applies to no commit, and so reads no file.
fn applier() -> impl Fn(&str) -> Result<Vec<(String, Option<Source>)>> {
    let workspace = Workspace::around(tempfile::tempdir().unwrap().path()).unwrap();
    move |patch| {
        let entries = apply(&workspace, &Text::new(patch), None, "nothing")?;
        Ok(entries.into_iter().map(|entry| (entry.path, entry.new)).collect())
    }
}

fn hunks_applied(text: &str, patch: &str) -> Result<String> {
    let patch = diffy::Patch::from_bytes(patch.as_bytes())?;
    Ok(String::from_utf8(hunks::apply(text.as_bytes(), patch.hunks())?)?)
}

#[test]
fn a_patch_stays_in_the_repository_and_reads_the_same_however_it_ends_its_lines() {
    let apply = applier();
    assert_eq!(SERIES.map(|patch| apply(patch).unwrap().len()), [1, 1, 2]);
    assert_eq!(apply(&SERIES[0].replace('\n', "\r")).unwrap(), apply(SERIES[0]).unwrap());
    mangle::check(1500, &SERIES, |patch| {
        commits(&Text::new(patch));
        for (path, _) in apply(patch).into_iter().flatten() {
            assert!(path.split('/').all(|part| !["", ".."].contains(&part)), "{path}");
        }
        let (unix, windows) = mangle::unix_and_windows(patch.trim_end_matches(['\n', '\r']));
        assert_eq!(apply(&unix).ok(), apply(&windows).ok());
        if !unix.ends_with('\n') {
            assert_eq!(apply(&unix).ok(), apply(&format!("{unix}\n")).ok());
        }
    });
}

#[test]
fn the_difference_of_two_texts_makes_the_second() {
    let sample =
        "a\nb\na\n\nc\nd\n@@ e\nf\n-- g\nh\na\nb\n\x0ca\nb\nB\na\n\nc\nd\n@@ e\nf\nh\na\nb";
    mangle::check(1500, &[sample], |text| {
        let [old, new] = mangle::parts::<2>(text).map(str::as_bytes);
        for context in [0, 1, 3] {
            let patch = DiffOptions::new().set_context_len(context).create_patch_bytes(old, new);
            assert_eq!(hunks::apply(old, patch.hunks()).unwrap(), new);
        }
    });
}

#[test]
fn a_hunk_that_has_moved_takes_the_nearest_whole_lines() {
    let patch = "@@ -3 +3 @@\n-a\n+A\n";
    assert_eq!(hunks_applied("a\nb\nba\na\n", patch).unwrap(), "a\nb\nba\nA\n");
    assert_eq!(hunks_applied("b\na\nb\nb\nb\na\n", patch).unwrap(), "b\nA\nb\nb\nb\na\n");
    assert!(hunks_applied("ba\nab\na", patch).is_err());
}

#[test]
fn a_large_hunk_for_another_base_is_refused_at_once() {
    let patch = format!("@@ -1,100001 +0,0 @@\n{}-b\n", "-a\n".repeat(100_000));
    let refusal = mangle::quickly(|| hunks_applied(&"a\n".repeat(200_000), &patch)).unwrap_err();
    assert_eq!(refusal.to_string(), "the lines of hunk 1 are not in it, white space included");
}

#[test]
fn a_rename_between_wide_characters_is_not_taken_for_a_patch_without_prefixes() {
    let patch = "diff --git a/a b/a\nnew file mode 100644\n--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x\n\
                 diff --git a/a b/空空空\nrename from a\nrename to 空空空\n";
    assert_eq!(applier()(patch).unwrap()[0].0, "空空空");
}
