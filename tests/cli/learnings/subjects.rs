//! What a learning is taken to be about.

use serde_json::{Value, json};

use super::{LIBRARY, NULL, recurring};
use crate::support::{Repo, list, text};

const TIME_ZONES: [&str; 3] = [
    "Invoice timestamps use the local timezone instead of UTC",
    "The scheduler keeps its timestamp in server time; store it as UTC",
    "created_at has no timezone but is compared with utcTimestamps",
];

/// Each learning is in a project that is named by its index.
fn apart(repo: &Repo, learnings: &[&str]) -> Value {
    learnings.iter().enumerate().for_each(|(index, it)| _ = repo.learnt(&index.to_string(), &[it]));
    repo.learnings("--dry-run")
}

fn members(groups: &Value) -> Vec<String> {
    let names = |group: &Value| Vec::from_iter(list(&group["projects"]).iter().map(text)).join(" ");
    list(groups).iter().map(names).collect()
}

#[test]
fn the_starting_patterns_know_their_synonyms_and_no_everyday_words() {
    let learnings = [
        "The response is cast to another shape",
        "exportPdf is a stub though the spec lists it",
        "An empty catch swallows the failure",
        "NullPointerException in the mapper",
        "The error message is missing a check mark",
        "The Content-Type of the download is wrong",
        "None of the tests check the admin role",
    ];
    assert_eq!(members(&apart(&Repo::folder(), &learnings)["known_patterns"]), ["0", "1", "2 3"]);
}

#[test]
fn a_keywords_line_replaces_the_words_of_the_text_and_a_tie_is_reported() {
    let repo = Repo::folder();
    let library = "## Clocks\n**Pattern:** Daylight saving.\n**Keywords:** time zone, `UTC`, retry\n\n\
        ## Floods\n**Pattern:** Retries have no backoff.\n\n## How to add a pattern\nDaylight saving.\n";
    let learnings = [
        "Timezones, not utc",
        "Daylight saving and UTC",
        "It retried without backoff",
        "Retry with backoff, in UTC",
    ];
    let outcome = apart(repo.write(LIBRARY, library), &learnings);
    assert_eq!(members(&outcome["known_patterns"]), ["0", "2"]);
    let tie = json!({"project": "3", "learning": learnings[3], "patterns": ["Clocks", "Floods"]});
    assert_eq!(outcome["ties"], json!([tie]));
}

#[test]
fn wordings_of_one_subject_are_a_candidate_and_a_shared_place_is_not() {
    let others = [
        "The checkout page in src/shop/basket/summary.tsx has a huge image",
        "The checkout page in src/shop/basket/summary.tsx shows no spinner",
        "The checkout page in src/shop/basket/summary.tsx repeats a heading",
    ];
    let outcome = apart(&Repo::folder(), &[TIME_ZONES, others].concat());
    assert_eq!(members(&outcome["candidates"]), ["0 1 2"]);
}

#[test]
fn a_chain_of_neighbours_is_not_one_subject() {
    let link = |at: usize| (at..at + 4).map(|word| format!("word{word} ")).collect::<String>();
    let chain: Vec<String> = (0..40).map(link).collect();
    let outcome = apart(&Repo::folder(), &Vec::from_iter(chain.iter().map(String::as_str)));
    let sizes = list(&outcome["candidates"]).iter().map(|it| it["occurrences"].as_u64().unwrap());
    assert!(sizes.max().is_some_and(|largest| largest <= 6), "{outcome}");
}

#[test]
fn a_whole_page() {
    let repo = recurring();
    repo.learnt("beta", &[NULL, TIME_ZONES[0], "A nullable enum is unchecked"]);
    let page = repo.learnt("gamma", &TIME_ZONES[1..]).run("learnings").stdout;
    let home = repo.home().display().to_string();
    insta::assert_snapshot!(page.replace(&home, "~"));
    assert!(!repo.text_of(&format!("../.local/share/squad-host/{LIBRARY}")).contains("UTC"));
}
