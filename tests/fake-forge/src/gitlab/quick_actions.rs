//! Finds the lines of a note that GitLab would obey.

const NAMES: &str = "approve assign assign_reviewer award cc close copy_metadata done draft \
    estimate label labels lock merge milestone react ready reassign rebase relabel remove_label \
    remove_milestone reopen request_review reviewer shrug spend submit_review subscribe tableflip \
    target_branch title todo unapprove unassign unlabel unlock unsubscribe";

pub fn find(body: &str) -> Option<&str> {
    let mut open_fence = None;
    body.lines().find(|line| {
        match (open_fence, fence(line)) {
            (None, None) => return is_quick_action(line),
            (None, opening) => open_fence = opening,
            (Some(open), Some(marks)) if marks.starts_with(open) && line.trim() == marks => {
                open_fence = None
            }
            _ => {}
        }
        false
    })
}

fn fence(line: &str) -> Option<&str> {
    let text = line.trim_start_matches(' ');
    let mark = text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let (marks, rest) = text.split_at(text.len() - text.trim_start_matches(mark).len());
    let is_code_span = mark == '`' && rest.contains('`');
    (marks.len() >= 3 && line.len() - text.len() < 4 && !is_code_span).then_some(marks)
}

fn is_quick_action(line: &str) -> bool {
    let word = line.strip_prefix('/').and_then(|rest| rest.split(char::is_whitespace).next());
    word.is_some_and(|word| NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(word)))
}
