//! Tells text that people read from text that programs and agents act on.

use squad_sdk::paths::{file_name, folders, stem_and_extension, words};
use squad_sdk::{ChangedFile, FileKind};

use crate::{lists, names};

const DOCUMENTATION_FOLDERS: &str = "doc docs documentation";
const PICTURES: &str = "gif jpeg jpg pdf png svg webp";
const AGENT_FILES: &str = "AGENTS.md AGENT.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md \
    REVIEW.md SKILL.md copilot-instructions.md";
const AGENT_ENDINGS: [&str; 5] =
    [".prompt.md", ".instructions.md", ".agent.md", ".chatmode.md", ".mdc"];
const AGENT_FOLDERS: &str = ".agents .claude .clinerules .codex .cursor .gemini .review-squad .squad \
    .windsurf agents chatmodes instructions skills";
/// A `.txt` file with one of these words in its path is read by a program.
const PROGRAM_INPUT_WORDS: &str = "conanfile constraints fixtures requirements robots runtime \
    templates test testdata tests version";

pub fn is_documentation(file: &ChangedFile) -> bool {
    let extension = stem_and_extension(&file.path).1;
    // The kind is that of the new name, so code that was renamed to look like prose is caught here.
    let kept_its_kind = names(file)
        .all(|path| lists("adoc markdown md mdx rst txt", &stem_and_extension(path).1))
        || names(file).all(|path| stem_and_extension(path).1 == extension);
    kept_its_kind
        && names(file).all(|path| match file.kind {
            FileKind::Prose => !instructs_agents(path) && !is_program_input(path),
            _ => {
                lists(PICTURES, &extension)
                    && folders(path).any(|folder| lists(DOCUMENTATION_FOLDERS, folder))
            }
        })
}

fn instructs_agents(path: &str) -> bool {
    let name = file_name(path);
    // Below `docs`, a folder called `agents` or a page called `review.md` is a topic.
    let mut outside_documentation =
        folders(path).take_while(|folder| !lists(DOCUMENTATION_FOLDERS, folder));
    let in_documentation = folders(path).any(|folder| lists(DOCUMENTATION_FOLDERS, folder));
    let is_prompt = words(path).iter().any(|word| lists("prompt prompts", word));
    is_prompt
        || AGENT_FILES.split(' ').any(|listed| listed == name)
        || !in_documentation && lists(AGENT_FILES, name)
        || AGENT_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || outside_documentation.any(|folder| lists(AGENT_FOLDERS, folder))
}

fn is_program_input(path: &str) -> bool {
    stem_and_extension(path).1 == "txt"
        && words(path).iter().any(|word| lists(PROGRAM_INPUT_WORDS, word))
}
