//! Which reference an agent belongs to.

use squad_sdk::drift::Document;

use crate::front_matter;

/// All that these agents' names have in common with their references' names.
const SQUAD: [&str; 4] = ["father-christmas-", "jared-", "nando-", "stevey-"];
const NO_REFERENCE: [&str; 4] = ["none", "null", "false", "~"];

/// Its index, if there is one. An error has a line of the agent, and what is wrong.
pub fn reference_of(
    agent: &Document,
    references: &[Document],
) -> Result<Option<usize>, (u32, String)> {
    let Some((line, value)) = front_matter::value(&agent.text, "canonical") else {
        return by_name(&agent.name, references).map_err(|message| (1, message));
    };
    let file = value.rsplit(['/', '\\']).next().unwrap_or(value).to_lowercase();
    let name = file.trim_suffix(".md");
    if NO_REFERENCE.contains(&name) {
        return Ok(None);
    }
    let named = (0..references.len()).filter(|at| references[*at].name.to_lowercase() == name);
    match named.min_by_key(|at| references[*at].built_in) {
        Some(index) => Ok(Some(index)),
        None => Err((line, format!("`_shared/` has no reference named `{value}`"))),
    }
}

fn by_name(agent: &str, references: &[Document]) -> Result<Option<usize>, String> {
    let agent = words(agent);
    let mut kin = Vec::new();
    for (index, reference) in references.iter().enumerate() {
        let name = words(&reference.name);
        // Some installs keep a copy of each reference among the agents.
        if name == agent {
            return Ok(None);
        }
        if is_kin(&agent, &name) {
            let shared = agent.split('-').zip(name.split('-')).take_while(|(a, b)| a == b).count();
            kin.push(((!reference.built_in, shared), index));
        }
    }
    let closest = kin.iter().map(|(closeness, _)| *closeness).max();
    kin.retain(|(closeness, _)| Some(*closeness) == closest);
    match kin[..] {
        [] => Ok(None),
        [(_, index)] => Ok(Some(index)),
        [(_, first), (_, second), ..] => Err(format!(
            "its name fits both `{}` and `{}`. Choose with `canonical:` in its front matter",
            references[first].name, references[second].name
        )),
    }
}

/// In lower case, with a `-` after each word.
fn words(name: &str) -> String {
    name.to_lowercase().replace(['_', ' '], "-") + "-"
}

/// Outside the squad, the last word of an agent's name is its job, as in `pm-cory-review`.
fn is_kin(agent: &str, reference: &str) -> bool {
    match SQUAD.iter().find(|start| reference.starts_with(*start)) {
        Some(start) => agent.starts_with(start),
        None => {
            let before_job = agent.trim_end_matches('-').rfind('-');
            reference.starts_with(before_job.map_or(agent, |at| &agent[..=at]))
        }
    }
}
