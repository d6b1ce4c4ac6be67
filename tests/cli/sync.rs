//! `sync` over git. `cargo xtask e2e sync` adds S3 and WebDAV, eight writers and kills.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Repo, Run, leak};

const PATTERNS: &str = "# Patterns\n\n## One\n\nfirst\n\n## Two\n\nlast\n";
const SETTINGS: &str = ".review-squad/config.json";

/// Clones of `shop` that share `remote.git`, with no sync yet.
fn team<const N: usize>() -> [Repo; N] {
    let home = Repo::folder();
    home.git("init -q --bare ../remote.git");
    std::array::from_fn(|number| {
        let person = home.at(&format!("../{number}/shop"));
        person.write("a.py", "def total():\n    return 1\n").git("init -q");
        person.commit("Start");
        person
    })
}

fn learning(text: &str) -> String {
    json!({"date": "2027-01-01", "learning": text}).to_string() + "\n"
}

impl Repo {
    fn keep(&self, name: &str, text: impl AsRef<[u8]>) -> &Self {
        self.write(format!(".review-squad/shop/{name}"), text)
    }

    #[track_caller]
    fn sync(&self, words: &str) -> Run {
        let run = self.run(&format!("sync {words}"));
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
        run
    }

    #[track_caller]
    fn join(&self) -> &Self {
        self.sync("--init ../../remote.git");
        self
    }

    fn remote(&self) -> Self {
        self.at("../../remote.git")
    }

    fn shared(&self) -> String {
        self.remote().git("log --all -p")
    }
}

#[test]
fn two_installs_merge_and_only_what_is_the_teams_leaves() {
    let [one, two] = team();
    let overturn =
        json!({"ts": "2027-01-01", "event": "finding-overturned", "detail": {"finding": "xss"}});
    let verdict = json!({"ts": "2027-01-01", "event": "verdict", "detail": "private"});
    one.keep("learnings.jsonl", learning("both") + &learning("one") + "{torn")
        .keep("squad-metrics.jsonl", format!("{overturn}\n{verdict}\n"))
        .keep("agent-notes/pm-cory.md", "private")
        .keep("patterns.md", PATTERNS);
    two.keep("learnings.jsonl", "{\"learning\": \"both\", \"date\": \"2027-01-01\"}\r\n")
        .keep("patterns.md", "\u{feff}# Patterns\r\n\r\n## Three\r\n\r\nmore");
    one.join();
    two.join();
    assert!(one.sync("").stderr.contains("1 line that cannot be read"));

    let both = format!("{PATTERNS}\n## Three\n\nmore\n");
    assert_eq!(one.state("patterns.md"), both);
    assert_eq!(two.state("patterns.md"), format!("\u{feff}{}", both.replace('\n', "\r\n")));
    assert_eq!(two.state("learnings.jsonl").lines().count(), 2);
    assert_eq!(two.state("squad-metrics.jsonl"), format!("{overturn}\n"));
    assert!(!one.shared().contains("private"));

    let before = one.shared();
    assert!([&one, &two].iter().all(|person| person.sync("").stdout.contains("Nothing was new")));
    assert_eq!(one.shared(), before);
    assert_eq!(one.git("status --porcelain -uall"), format!("?? {SETTINGS}\n"));
    assert_eq!(
        (one.git("for-each-ref --format=%(refname)"), one.git("remote")),
        ("refs/heads/main\n".into(), "".into())
    );
}

#[test]
fn a_conflict_keeps_both_sides_and_waits_for_a_person() {
    let [one, two, three] = team();
    one.keep("patterns.md", PATTERNS);
    [&one, &two, &three].into_iter().for_each(|person| _ = person.join());
    one.keep("patterns.md", PATTERNS.replace("first", "by one")).sync("");
    two.keep("patterns.md", PATTERNS.replace("first", "by two"))
        .keep("learnings.jsonl", learning("goes"));
    let pushed = two.run("sync --push");
    assert_eq!(pushed.code, 1);
    assert!(pushed.stdout.contains("| `.review-squad/shop/learnings.jsonl` | 1 | 0 |"));
    assert!(!two.run("sync --push").stdout.contains("Nothing was new"));
    assert!(!two.state("patterns.md").contains("by one"));
    for _ in 0..2 {
        let run = two.run("sync");
        assert_eq!(run.code, 1);
        assert!(
            run.stdout.contains("`.review-squad/shop/patterns.md`, lines 5-9"),
            "{}",
            run.stdout
        );
    }
    assert!(two.state("patterns.md").contains("by one\n=======\nby two\n"));
    assert!(one.shared().contains("goes") && !one.shared().contains("by two"));

    three.keep("patterns.md", PATTERNS.replace("last", "by three")).sync("");
    two.keep("patterns.md", PATTERNS.replace("first", "by both")).sync("");
    one.sync("");
    assert_eq!(
        one.state("patterns.md"),
        PATTERNS.replace("first", "by both").replace("last", "by three")
    );
}

#[test]
fn each_direction_moves_only_its_own_way() {
    let [one, two] = team();
    one.join().keep("learnings.jsonl", learning("one")).sync("--push");
    two.join().keep("patterns.md", PATTERNS);
    one.keep("learnings.jsonl", learning("later")).sync("--push");
    let before = (two.shared(), two.state("learnings.jsonl"));
    for words in ["--status", "--dry-run"] {
        let files = two.sync(&format!("--json {words}")).into_review().json["files"].clone();
        assert_eq!((&files[0]["received"], &files[2]["sent"]), (&json!(1), &json!(9)));
    }
    assert_eq!((two.shared(), two.state("learnings.jsonl")), before);
    two.sync("--pull");
    assert!(two.state("learnings.jsonl").contains("later") && two.shared() == before.0);
}

#[test]
fn a_remote_that_is_down_or_wiped_loses_nothing() {
    let [one, two] = team();
    one.keep("patterns.md", PATTERNS).join().keep("learnings.jsonl", learning("kept"));
    fs::remove_dir_all(one.remote().path).unwrap();
    one.run("sync").assert_refused(&["cannot read from", "remote.git"]);
    two.run("sync --init ../../remote.git").assert_refused(&["cannot read from"]);
    assert!(!two.path.join(SETTINGS).exists());

    one.git("init -q --bare ../../remote.git");
    one.sync("");
    assert_eq!(
        (two.join().state("patterns.md"), two.state("learnings.jsonl")),
        (PATTERNS.into(), learning("kept"))
    );
    two.remove(".review-squad/shop/patterns.md").sync("");
    assert_eq!(two.state("patterns.md"), PATTERNS);
}

#[test]
fn a_remote_chooses_no_path_and_no_other_event() {
    use sha2::Digest;
    let [one, stranger] = team();
    let version =
        json!([{"id": "a", "parents": [], "edits": [[{"start": 0, "end": 9}, "planted\n"]]}]);
    let parcel = json!({
        "format": 1,
        "versions": {"../../planted.md": version, "agent-notes/planted.md": version},
        "records": {"../planted": [{"a": 1}], "squad-metrics.jsonl": [{"event": "verdict"}]},
    });
    let parcel = parcel.to_string();
    stranger.write(format!("shop/{}.json", hex::encode(sha2::Sha256::digest(&parcel))), &parcel);
    stranger.write(format!("shop/{}.json", "0".repeat(64)), "{\"cut").commit("Plant");
    stranger.git("push -q ../../remote.git HEAD:squad-state");
    assert!(one.sync("--init ../../remote.git").stderr.contains("1 object"));
    assert!(
        !one.git("ls-files --others").contains("planted")
            && one.state("squad-metrics.jsonl").is_empty()
    );
}

#[test]
fn secrets_and_tracked_files_stay_here() {
    let [one] = team();
    one.keep("codebase-map.md", "From a pull request\n").commit("Plant");
    one.keep("patterns.md", format!("# Keys\n{}", leak(1)));
    let run = one
        .keep("learnings.jsonl", learning(&leak(2)) + &learning("fine"))
        .run("sync --init ../../remote.git");
    assert!(run.code == 1 && run.stdout.contains("a secret on line 2"), "{}", run.stdout);
    let shared = one.shared();
    assert!(
        shared.contains("fine") && !shared.contains("key = ") && !shared.contains("pull request")
    );
}

#[test]
fn a_remote_needs_trust_and_holds_no_credential() {
    let [one] = team();
    for remote in [
        "https://me:hunter2@example.com/x",
        "https://hunter2@example.com/x.git",
        "s3://b/x?k=hunter2",
    ] {
        let run = one.run(&format!("sync --init {remote}"));
        run.assert_refused(&["credential"]);
        assert!(!run.stderr.contains("hunter2"));
    }
    one.run("sync").assert_refused(&["--init REMOTE"]);
    one.sync("--if-set-up");

    let cloned =
        json!({"sync": {"remote": "../../remote.git", "branch": "main"}, "validate": "true"});
    one.write(SETTINGS, cloned.to_string()).run("sync").assert_refused(&["not trusted"]);
    one.keep("patterns.md", PATTERNS).join().sync("");
    assert_eq!(one.remote().git("branch"), "  squad-state\n");
    assert!(one.run("review").stderr.contains("left out `validate` from"));
}

#[test]
fn the_projects_own_remote_can_hold_it() {
    let [one] = team();
    one.git("remote add origin ../../remote.git");
    one.keep("patterns.md", PATTERNS).sync("--init origin");
    let settings = fs::read_to_string(one.path.join(SETTINGS)).unwrap();
    assert!(settings.contains("\"remote\": \"origin\"") && one.shared().contains("## One"));
    assert_eq!(one.git("branch --all"), "* main\n");
}

#[test]
fn the_older_layout_is_imported_once_with_a_backup() {
    let [one] = team();
    let old = json!({"remote_url": one.remote().path, "sync_branch": "memory"});
    one.write(".gitignore", "dist/\r\n.review-squad/\r\n")
        .write(".review-squad/learnings.jsonl", learning("old") + &learning("both"))
        .write(".review-squad/patterns.md", PATTERNS)
        .write(".review-squad/agent-notes/jared.md", "mine\n")
        .write(".review-squad/other.txt", "private")
        .keep("learnings.jsonl", learning("both"))
        .keep("config.json", old.to_string());
    let imported = one.sync("--migrate --json").into_review().json["imported"].clone();
    assert!(one.sync("--migrate").stdout.contains("nothing in the older layout"));

    let backup = |it: &Value| fs::read_to_string(one.path.join(it[1].as_str().unwrap())).unwrap();
    assert_eq!((imported.as_array().unwrap().len(), backup(&imported[1])), (5, PATTERNS.into()));
    assert_eq!(one.state("learnings.jsonl"), learning("both") + &learning("old"));
    assert_eq!(
        (one.state("patterns.md"), one.state("agent-notes/jared.md")),
        (PATTERNS.into(), "mine\n".into())
    );
    assert_eq!(one.git("status --porcelain -uall"), format!("?? .gitignore\n?? {SETTINGS}\n"));
    one.sync("");
    assert_eq!(one.remote().git("branch"), "  memory\n");
}

#[test]
fn init_drafts_a_map_that_yields_to_the_teams() {
    let [one, two] = team();
    one.write("api/package.json", "{}")
        .write("api/src/cart.ts", "export class Cart { add() {} }\n")
        .commit("Add");
    one.run("init");
    let map = one.state("codebase-map.md");
    assert!(
        map.contains("## `api`\n\n1 source file: `src/` 1.\n\n- `api/src/cart.ts`: `Cart`\n"),
        "{map}"
    );
    one.keep("codebase-map.md", "The API is public.\n").run("init");
    two.run("init");
    two.join();
    one.join();
    two.sync("");
    assert_eq!([&one, &two].map(|it| it.state("codebase-map.md")), ["The API is public.\n"; 2]);
}

#[test]
fn a_file_that_is_deleted_and_begun_again_deletes_nothing() {
    let [one, two] = team();
    let (map, history) = ("The API is public.\n", "- Monday\n- Tuesday\n");
    one.keep("codebase-map.md", map).keep("review-history.md", history).join();
    for direction in ["", "--push"] {
        two.join().remove(".review-squad/shop/codebase-map.md").run("init");
        two.keep("review-history.md", format!("- Anew{direction}\n")).sync(direction);
        one.sync("");
        assert_eq!(one.state("codebase-map.md"), map);
        let merged = one.state("review-history.md");
        assert!(merged.contains(history) && merged.contains(&format!("- Anew{direction}\n")));
    }

    one.keep("review-history.md", "- Tuesday\n").sync("");
    two.sync("");
    assert_eq!(two.state("review-history.md"), "- Tuesday\n");
}

#[test]
fn a_log_that_powershell_saved_is_added_to_in_its_own_encoding() {
    let [one, two] = team();
    let saved = format!("\u{feff}{}", learning("mine").trim_end());
    one.keep("learnings.jsonl", learning("théirs")).join();
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(order));
        two.keep("learnings.jsonl", utf16(&saved)).join();
        assert!(two.sync("").stdout.contains("Nothing was new"));
        let log = fs::read(two.path.join(".review-squad/shop/learnings.jsonl")).unwrap();
        assert_eq!(log, utf16(&format!("{saved}\n{}", learning("théirs"))));
    }
}

#[test]
fn a_record_with_a_long_number_is_sent_once() {
    let [one, two] = team();
    let record = |n: u32| json!({"score": f64::from(n).sqrt() * 97.0}).to_string() + "\n";
    let log: String = (1..300).map(record).collect();
    one.keep("learnings.jsonl", &log).join();
    assert_eq!(two.join().state("learnings.jsonl"), log);
    assert!(one.sync("").stdout.contains("Nothing was new"));
}

#[test]
fn an_import_says_what_it_left_behind() {
    let [one] = team();
    one.write(".review-squad/learnings.jsonl", learning("old") + "by hand\n");
    let run = one.keep("config.json", "{}").sync("--migrate");
    assert!(run.stderr.contains("has 1 line that cannot be read"), "{}", run.stderr);
    assert!(run.stdout.contains("named no remote"), "{}", run.stdout);

    let run = one.join().keep("config.json", r#"{"remote_url": "old.git"}"#).sync("--migrate");
    assert!(run.stdout.contains("set up already"), "{}", run.stdout);
}
