use super::FileDiff;

#[test]
fn a_comment_is_anchored_within_the_lines_that_it_is_about() {
    let patch = "@@ -1,2 +1,3 @@ f\n a\n-b\n+B\n+C\n@@ -9 +10,2 @@\n z\n+@@\n\\ No newline\n@@ -4294967295 +4294967295 @@\n a\n b\n";
    mangle::check(1000, &[patch], |patch| {
        let diff = FileDiff::parse("a", patch);
        for wanted in [1..=1, 2..=11, 9..=12, 11..=u32::MAX] {
            let Some(anchor) = diff.anchor(wanted.clone()) else { continue };
            for line in [*anchor.start(), *anchor.end()] {
                assert!(wanted.contains(&line) && diff.anchor(line..=line).is_some());
            }
        }
    });
}

#[test]
fn each_line_that_a_diff_keeps_has_its_old_number() {
    mangle::check(1000, &["a\nb\n@@ c\nd\ne\n+f\ng\n\x0ca\nB\nC\n@@ c\nd\ne\n+f\nh"], |text| {
        let [old, new] = mangle::parts(text);
        let patch = diffy::DiffOptions::new().set_context_len(1).create_patch(old, new);
        let diff = FileDiff::parse("a", &patch.to_string());
        let old: Vec<&str> = old.split('\n').collect();
        for (line, number) in new.split_terminator('\n').zip(1..) {
            match diff.old_line(number) {
                Some(before) => assert_eq!(old[before as usize - 1], line),
                None => assert!(diff.anchor(number..=number).is_some() || old.contains(&line)),
            }
        }
    });
}
