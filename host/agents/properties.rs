use super::*;

const PROMPTS: [&str; 2] = [
    "\n---\nname: Db # x\nmodes: [thin, Full-mode]\npaths:\n  - \"src/**/*.{rs,sql}\"\n  - docs/\nrole: Lead\n\
     description: >\n  Reads\n  queries\ncolour: &a red\n---  \nYou review.\n\n---\nMore\n",
    "---\nmodes: deep, thin\nglobs: a.py, b\\c\ntopics: x\nmodel: inherit\nhigh_risk_only: true\n---\nGo",
];

fn read(text: &str) -> Result<Agent> {
    Agent::from_prompt("own", &text_of(text.as_bytes()))
}

#[test]
fn an_agent_is_the_same_however_it_was_saved_and_keeps_its_prompt() {
    assert!(PROMPTS.iter().all(|prompt| read(prompt).is_ok()));
    mangle::check(400, &PROMPTS, |text| {
        let (unix, windows) = mangle::unix_and_windows(text);
        let shown = |text: &str| {
            let agent = read(text).ok()?;
            assert!(!agent.body.is_empty() && unix.trim_end().ends_with(&agent.body));
            Some(format!("{:?}", Agent { paths: None, ..agent }))
        };
        assert_eq!(shown(&unix), shown(&format!("\u{feff}{windows}")));
        if let Ok(loose) = file::read_loosely(Agent::fork(), &unix) {
            assert!(unix.trim_end().ends_with(&loose.body));
        }
    });
}

#[test]
fn values_are_read_as_people_type_them() {
    let with = |line: &str| read(&format!("---\n{line}\n---\nGo\n"));
    for paths in ["[“db/*.sql”, ‘*.py’]", r"db\*.sql, *.{py,rb},", "\" db/ , a.py\""] {
        let globs = with(&format!("paths: {paths}")).unwrap().paths.unwrap();
        let reads = ["db/a.sql", "src/a.py", "a.js"].map(|path| globs.is_match(path));
        assert_eq!(reads, [true, true, false], "{paths}");
    }
    assert!(with(&format!("paths: {}", "a/".repeat(600))).is_err());
    let agent = with("model: Inherit\nrole: “Lead”\nmodes: [“full”]").unwrap();
    assert_eq!((agent.model, agent.role, agent.modes), (None, Some(Role::Lead), vec![Mode::Full]));
    assert!(with("paths: [src, '!src/gen']").unwrap_err().to_string().contains("`!src/gen`"));
}
