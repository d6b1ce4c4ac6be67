//! Lists the offline checks, and explains one.

use anyhow::{Result, bail};
use clap::Args;
use serde_json::json;

use super::{Exit, terminal};
use crate::output::{self, Page};
use crate::sandbox::{Plugins, Rule};
use crate::session::Session;
use crate::settings::{Grades, Layer};
use crate::wording::single_spaced;

/// Other names by which people look for a pack.
const ALSO_RUN_ON: [(&str, &str); 7] = [
    ("bash", "shell sh"),
    ("c", "cpp c++"),
    ("cpp", "c++"),
    ("csharp", "c#"),
    ("javascript", "typescript tsx jsx"),
    ("jsx", "javascript tsx"),
    ("migration", "sql"),
];

#[derive(Args)]
pub struct Arguments {
    /// A rule to explain; or a language, class or reviewer, to list only its rules
    id: Option<String>,

    /// Allow the repository's risky settings for this run
    #[arg(long)]
    trust: bool,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit> {
    let session = Session::open()?;
    let loaded = session.settings(Layer::new(), arguments.trust)?;
    terminal::notices(&loaded.notices);
    let plugins: Plugins = session.plugins(&loaded.settings)?;
    let all = plugins.all_rules()?;
    let wanted = arguments.id.as_deref().map(str::trim);
    let is = |name: &str| wanted.is_none_or(|wanted| name.eq_ignore_ascii_case(wanted));
    let exact: Vec<&Rule> = all.iter().filter(|rule| wanted.is_some() && is(&rule.id)).collect();
    let is_listed = |rule: &&Rule| {
        let also = ALSO_RUN_ON
            .iter()
            .filter(|(pack, _)| *pack == rule.language)
            .flat_map(|(_, more)| more.split(' '));
        [&*rule.language, &rule.class, &rule.reviewer].into_iter().chain(also).any(is)
    };
    let chosen =
        if exact.is_empty() { all.iter().filter(is_listed).collect() } else { exact.clone() };
    if let (Some(wanted), []) = (wanted, &chosen[..]) {
        let likeness = |rule: &&Rule| strsim::sorensen_dice(&wanted.to_lowercase(), &rule.id);
        let closest = all.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        let hint = closest
            .filter(|rule| likeness(rule) > 0.5)
            .map(|rule| format!("Did you mean `{}`?", rule.id));
        bail!(
            "there is no rule, language or class `{wanted}`. {}",
            hint.unwrap_or("`squad-host rules` lists them".into())
        );
    }

    let grades = &plugins.rules.grades;
    if arguments.json {
        let object = |rule: &&Rule| {
            let mut object = json!(rule);
            object["settings"] = json!(settings_of(rule, grades));
            object
        };
        terminal::print(&output::json(&chosen.iter().map(object).collect::<Vec<_>>()))?;
        return Ok(Exit::Fine);
    }
    let mut page = Page::default();
    exact.iter().for_each(|rule| explain(&mut page, rule, grades));
    if exact.is_empty() {
        let row = |rule: &&Rule| {
            let severity =
                [rule.severity.name().to_owned()].into_iter().chain(settings_of(rule, grades));
            [rule.id.clone(), severity.collect::<Vec<_>>().join("; "), rule.title.clone()]
        };
        page.line("`squad-host rules ID` explains one, with examples.");
        page.table("Rules", ["Id", "Severity", "Finds"], chosen.iter().map(row));
    }
    terminal::print(&page.render(terminal::layout()))?;
    Ok(Exit::Fine)
}

fn explain(page: &mut Page, rule: &Rule, grades: &Grades) {
    let Rule { id, title, class, reviewer, language, .. } = rule;
    page.line(&format!("`{id}`: {title}"));
    let language = if language.is_empty() { "any file" } else { language };
    let mut facts =
        vec![format!("A {} `{class}` in {language}, from {reviewer}", rule.severity.name())];
    facts.extend(rule.has_fix.then(|| "It comes with a fix".into()));
    facts.extend(rule.skips_tests.then(|| "It is not reported in tests".into()));
    facts.extend(
        settings_of(rule, grades).iter().map(|setting| format!("The settings make it {setting}")),
    );
    page.line(&(facts.join(". ") + "."));
    let paragraphs = rule.explanation.split("\n\n").filter(|text| !text.trim().is_empty());
    paragraphs.for_each(|text| page.line(&single_spaced(text)));
    for (label, code) in [("Flagged:", &rule.bad), ("Not flagged:", &rule.good)] {
        if !code.is_empty() {
            page.line(label);
            page.code(code.trim_end());
        }
    }
}

/// Such as `off in scripts/`.
fn settings_of(rule: &Rule, grades: &Grades) -> Vec<String> {
    let entries = grades.naming([&rule.id, &rule.class, &rule.reviewer]);
    let entries = entries.map(|(setting, _)| {
        let place = setting
            .paths
            .as_ref()
            .map_or("everywhere".into(), |paths| format!("in {}", paths.join(", ")));
        format!("{} {place}", json!(setting.severity).as_str().unwrap_or_default())
    });
    entries.collect()
}
