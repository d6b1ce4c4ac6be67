//! What a task's agent is told.

use super::plan::Kind;
use super::{Plan, Task};
use crate::agents::parts::FINAL_MESSAGE;
use crate::output::{code_block, code_span};

/// A named task learns nothing of the goal or of the others.
pub(super) fn of(task: &Task, plan: &Plan) -> String {
    let files: String = task.files.iter().map(|file| format!("- {}\n", code_span(file))).collect();
    let tools = if task.tools.is_empty() { "None.".into() } else { task.tools.join(", ") };
    let validation = task.validate.as_deref().map_or("There is none.".into(), code_block);
    let mut sections = vec![
        task.agent.body.clone(),
        format!("## Objective\n\n{}", task.title),
        format!("## The only files to edit\n\n{}", files.trim_end()),
        format!("## Tools\n\n{tools}"),
        format!("## Validation command\n\n{validation}"),
    ];
    if task.kind == Kind::Fork {
        sections.extend(plan.goal.iter().map(|goal| format!("## The whole goal\n\n{goal}")));
        let tasks = serde_json::to_string_pretty(&plan.tasks).expect("a task has only string keys");
        let others = "Others do the other tasks at the same time.";
        sections.push(format!("## The whole plan\n\n{others}\n\n{}", code_block(&tasks)));
    }
    sections.push(FINAL_MESSAGE.into());
    sections.retain(|section| !section.is_empty());
    sections.join("\n\n")
}
