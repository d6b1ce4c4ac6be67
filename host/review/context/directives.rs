//! The team's directives as one block. Each is shown whole, or named in a notice.

use super::{Room, block, is_sensitive};
use crate::state::{DIRECTIVES_FOLDER, Directive, Directives};
use crate::wording::{count, some_of};

/// Out of the share of all instructions.
const PERCENT: usize = 6;

pub struct DirectiveBlock {
    pub text: String,
    pub notices: Vec<String>,
}

impl DirectiveBlock {
    pub fn new(directives: &Directives, room: Room) -> Self {
        let mut notices = directives.notices.clone();
        let (withheld, mut sendable): (Vec<&Directive>, Vec<_>) =
            directives.all.iter().partition(|directive| is_sensitive(&directive.file));
        notices.extend(withheld.iter().map(|Directive { file, .. }| {
            format!("reviewers do not follow {file}: it is named like a store of secrets")
        }));

        // The shortest first, so that one long file does not crowd out many rules.
        sendable.sort_by_key(|directive| directive.text.len());
        let (mut shown, mut left_out) = (String::new(), Vec::new());
        for Directive { file, text } in sendable {
            let item = format!("- {}\n", text.replace('\n', "\n  "));
            if shown.len() + item.len() <= room.share(PERCENT) {
                shown += &item;
            } else {
                left_out.push(file);
            }
        }
        if !left_out.is_empty() {
            notices.push(format!(
                "reviewers were not shown {}, for lack of room: {}. Shorten the directives, or raise `max_request_tokens`",
                count(left_out.len(), "directive"),
                some_of(&left_out, 5)
            ));
        }
        let about = format!("{DIRECTIVES_FOLDER}/, the team's directives for all files");
        Self { text: block("team-instructions", &about, &shown), notices }
    }
}
