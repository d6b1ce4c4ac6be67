//! Two editors, a dashboard and many commands in one repository, some of them killed.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::dashboard::Dashboard;
use crate::support::{Repo, leak, text};

const ROUNDS: usize = 4;
const FINDINGS: usize = 2 * ROUNDS;

fn spawn(repo: &Repo, words: &[&str]) -> Child {
    let mut command = repo.squad("");
    command.args(words).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

fn fingerprints<'a>(all: impl IntoIterator<Item = &'a Value>) -> BTreeSet<String> {
    all.into_iter().filter_map(|it| Some(it["fingerprint"].as_str()?.to_owned())).collect()
}

#[test]
fn no_record_is_lost_and_the_editors_end_up_showing_what_a_review_says() {
    let (repo, mut random) = (Repo::new(), fastrand::Rng::with_seed(1));
    repo.git("init -q --bare ../remote.git");
    assert_eq!(repo.run("sync --init ../remote.git").code, 0);
    repo.write("a.py", (0..FINDINGS as u64).map(leak).collect::<String>());
    let all = Vec::from_iter(fingerprints(repo.review("").findings()));
    assert_eq!(all.len(), FINDINGS);
    let dashboard = Dashboard::start(&repo, "");
    let open = || {
        let mut editor = repo.editor();
        editor.open("a.py");
        editor
    };
    let (mut editors, mut promised) = ([open(), open()], Vec::new());

    for (round, [by_editor, by_command]) in all.as_chunks().0.iter().enumerate() {
        let (item, rule) = (format!("Item {round}"), format!("Always log in zone {round}"));
        let commands: [(&[&str], _); 7] = [
            (&["overturn", by_command, "--reason", "Fake"], None),
            (&["reinstate", by_command], None),
            (&["backlog", "add", &item], Some(&item)),
            (&["note", "--offline", &rule], Some(&rule)),
            (&["review"], None),
            (&["sync"], None),
            (&["report", "--no-drift"], None),
        ];
        let mut running = commands.map(|(words, stores)| (spawn(&repo, words), words[0], stores));
        for editor in &mut editors {
            let argument = json!({"uri": repo.uri("a.py"), "fingerprint": by_editor});
            let command = json!({"command": "squad.overturn", "arguments": [argument]});
            editor.ask("workspace/executeCommand", command);
        }
        for _ in 0..3 {
            std::thread::sleep(Duration::from_millis(random.u64(..80)));
            running[random.usize(..running.len())].0.kill().unwrap();
        }
        // The one that stays must have recorded its overturn.
        let killed = random.usize(..2);
        editors[killed] = open();
        assert!(editors[1 - killed].message().contains("overturned"));
        for (child, name, stores) in running {
            let output = child.wait_with_output().unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            let came_too_early = ["is not a finding that", "no dismissal to remove"]
                .iter()
                .any(|words| said.contains(words));
            assert!(output.status.code() != Some(2) || came_too_early, "{name}: {said}");
            promised.extend(stores.filter(|_| output.status.success()).cloned());
        }
    }

    assert_eq!(repo.run("sync").code, 0);
    let review = repo.review("");
    assert_eq!(review.json["notices"], json!([]));
    let standing = fingerprints(review.findings());
    assert!(all.iter().step_by(2).all(|overturned| !standing.contains(overturned)));
    for editor in &mut editors {
        editor.until("a.py", |shown| fingerprints(shown.iter().map(|it| &it["data"])) == standing);
    }
    let overturned = &repo.run("metrics --json").into_review().json["total"]["overturned"];
    dashboard.wait_for(&format!("Findings raised {FINDINGS} {overturned} overturned"));
    let logged = repo.events("finding-overturned");
    let times = |print: &str| logged.iter().filter(|it| text(&it["fingerprint"]) == print).count();
    assert!(all.iter().step_by(2).all(|print| times(print) == 1), "{logged:?}");
    let directives = repo.path.join(".squad/decisions/inbox").read_dir().into_iter().flatten();
    let mut stored = repo.run("backlog list").stdout;
    stored.extend(directives.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()));
    promised.iter().for_each(|words| assert!(stored.contains(words), "no `{words}` in {stored}"));
}

#[test]
fn a_dismissal_that_is_mended_in_place_takes_effect() {
    let repo = Repo::new();
    let print = fingerprints(repo.write("a.py", leak(1)).review("").findings()).pop_first();
    let file = format!(".squad/overturned/{}.json", print.unwrap());
    let mut editor = repo.write(&file, "<<<<<<< ours").editor();
    assert_eq!(editor.open("a.py").len(), 1);
    repo.write(&file, "{}");
    editor.shows("a.py", &[]);
}
