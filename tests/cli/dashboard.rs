//! The dashboard's server and export. `cargo xtask e2e dashboard` tries them in a browser.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use regex::Regex;
use serde_json::{Value, json};
use tungstenite::{ClientRequestBuilder, WebSocket};

use crate::support::Repo;

const LOG: &str = ".review-squad/shop/squad-metrics.jsonl";
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Dashboard {
    child: Child,
    address: String,
}

impl Dashboard {
    pub fn start(repo: &Repo, words: &str) -> Self {
        let mut command = repo.squad(&format!("dashboard --port 0 {words}"));
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    fn get(&self, headers: &str) -> String {
        let (mut stream, mut response) = (self.connect(), String::new());
        write!(stream, "GET / HTTP/1.0\r\n{headers}\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn socket(&self, host: &str, origin: &str) -> Result<WebSocket<TcpStream>, String> {
        let request = ClientRequestBuilder::new(format!("ws://{host}/live").parse().unwrap());
        let opened = tungstenite::client(request.with_header("Origin", origin), self.connect());
        opened.map(|(socket, _)| socket).map_err(|error| error.to_string())
    }

    /// Until a section arrives whose words hold these. Gives its words.
    #[track_caller]
    pub fn wait_for(&self, wanted: &str) -> String {
        let mut socket = self.socket(&self.address, &format!("http://{}", self.address)).unwrap();
        let started = Instant::now();
        loop {
            let message = socket.read().ok().filter(|_| started.elapsed() < PATIENCE);
            let words = words(message.expect(wanted).to_text().unwrap());
            if words.contains(wanted) {
                return words;
            }
        }
    }
}

impl Drop for Dashboard {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// With one space in place of each run of tags.
fn words(html: &str) -> String {
    Regex::new(r"(\s*<[^>]*>\s*)+").unwrap().replace_all(html, " ").into_owned()
}

fn event(name: &str, detail: Value) -> String {
    format!("{}\n", json!({"ts": Timestamp::now().to_string(), "event": name, "detail": detail}))
}

fn verdicts(verdict: &str, number: usize) -> String {
    event("verdict", json!({"verdict": verdict})).repeat(number)
}

fn append(repo: &Repo, bytes: impl AsRef<[u8]>) {
    let mut log = fs::File::options().append(true).open(repo.path.join(LOG)).unwrap();
    log.write_all(bytes.as_ref()).unwrap();
}

fn export(repo: &Repo, words: &str) -> String {
    let run = repo.run(&format!("dashboard --export ../page.html {words}"));
    assert_eq!(run.code, 0, "{}", run.stderr);
    fs::read_to_string(repo.home().join("page.html")).unwrap()
}

#[test]
fn only_its_own_page_is_answered() {
    let repo = Repo::new();
    let dashboard = Dashboard::start(&repo, "");
    let own = dashboard.address.as_str();
    assert!(own.starts_with("127.0.0.1:"), "{own}");
    for host in [own, "localhost:9"] {
        let page = dashboard.get(&format!("Host: {host}\r\n"));
        assert!(page.contains("content-security-policy: default-src 'none'"), "{page}");
        assert!(page.contains("No reviews yet"));
    }
    let foreign_origin = format!("Host: {own}\r\nOrigin: http://other.test\r\n");
    for headers in ["", "Host: other.test\r\n", "Host: localhost.other.test\r\n", &foreign_origin] {
        assert!(dashboard.get(headers).starts_with("HTTP/1.0 403"), "{headers}");
    }
    let foreign = [(own, "null"), (own, "http://127.0.0.1:1"), ("other.test", "http://other.test")];
    for (host, origin) in foreign {
        assert!(dashboard.socket(host, origin).unwrap_err().contains("403"), "{host} {origin}");
    }
}

#[test]
fn json_names_the_export() {
    let run = Repo::new().run("dashboard --export ../page.html --json");
    assert_eq!(
        serde_json::from_str::<Value>(&run.stdout).unwrap(),
        json!({"file": "../page.html"})
    );
}

#[test]
fn bad_arguments_are_explained() {
    let repo = Repo::new();
    let first = Dashboard::start(&repo, "");
    let port = first.address.rsplit(':').next().unwrap();
    repo.run(&format!("dashboard --port {port}")).assert_refused(&[port, "in use", "--port 0"]);
    repo.run("dashboard nowhere --port 0").assert_refused(&["cannot search nowhere"]);
    repo.run("dashboard --export no/page.html").assert_refused(&["cannot write no/page.html"]);
}

#[test]
fn a_log_is_followed_through_whatever_happens_to_it() {
    let repo = Repo::new();
    let dashboard = Dashboard::start(&repo, "");
    repo.write(LOG, verdicts("APPROVE", 2));
    dashboard.wait_for("Reviews 2 In 1 project");

    let line = verdicts("BLOCK", 1);
    append(&repo, &line[..20]);
    dashboard.wait_for("Could not read 1 record");
    append(&repo, &line[20..]);
    assert!(!dashboard.wait_for("Reviews 3 ").contains("Could not read"));
    dashboard.wait_for("Verdict: block");

    repo.write(LOG, verdicts("REVISE", 9));
    dashboard.wait_for("Reviews 9 In 1 project Approved 0%");
    assert!(!dashboard.wait_for("Verdict: revise").contains("block"));
    repo.write(LOG, verdicts("APPROVE", 1));
    dashboard.wait_for("Reviews 1 In 1 project Approved 100%");
    fs::remove_dir_all(repo.path.join(".review-squad")).unwrap();
    dashboard.wait_for("No reviews yet");
}

#[test]
fn an_event_or_a_dismissal_does_not_have_the_log_read_again() {
    let repo = Repo::new();
    let [old, middle] = [verdicts("APPROVE", 1000), verdicts("APPROVE", 1)];
    repo.write(LOG, [&*old, &middle, &old].concat());
    let dashboard = Dashboard::start(&repo, "");
    // Only a second reading would find this line spoiled.
    let spoiled = [&*old, &"#".repeat(middle.len()), &old, &verdicts("BLOCK", 5)].concat();
    let mut log = fs::File::options().write(true).open(repo.path.join(LOG)).unwrap();
    log.write_all(spoiled.as_bytes()).unwrap();
    dashboard.wait_for("Reviews 2,006 ");
    let dismissal = ".squad/overturned/abc.json";
    repo.write(dismissal, json!({"date": Timestamp::now().to_string()}).to_string());
    assert!(dashboard.wait_for(" 1 overturned Cost").contains("Reviews 2,006 "));
    repo.remove(dismissal);
    assert!(dashboard.wait_for(" 0 overturned Cost").contains("Reviews 2,006 "));
    dashboard.wait_for("Verdict: block");
}

#[test]
fn a_long_log_in_utf_16_is_followed() {
    let utf_16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let repo = Repo::new();
    repo.write(LOG, utf_16(format!("\u{feff}{}", verdicts("APPROVE", 900).replace('\n', "\r\n"))));
    let dashboard = Dashboard::start(&repo, ".");
    append(&repo, utf_16(verdicts("BLOCK", 1)));
    dashboard.wait_for("Reviews 901 ");
    dashboard.wait_for("Verdict: block");
}

#[test]
fn what_was_not_recorded_is_no_data() {
    let repo = Repo::new();
    let overturn = json!({"overturned_reviewer": "jared", "finding_class": "xss"});
    repo.write(LOG, verdicts("APPROVE", 1) + &event("finding-overturned", overturn).repeat(3));
    let page = words(&export(&repo, ""));
    for said in
        ["raised no data 3 overturned Cost no data", "jared no data no data 3 no data Flagged"]
    {
        assert!(page.contains(said), "no `{said}` in {page}");
    }
}

#[test]
fn the_period_chooses_the_events_and_no_date_or_cost_breaks_the_chart() {
    let repo = Repo::new();
    let line = |(ts, cost): (&str, f64)| {
        format!("{}\n", json!({"ts": ts, "event": "verdict", "detail": {"cost_usd": cost}}))
    };
    repo.write(LOG, [("2020-01-02", 0.5), ("2020-01-03", 0.25)].map(line).concat());
    assert!(export(&repo, "").contains("No reviews in the last 30 days"));
    assert!(words(&export(&repo, "--period all")).contains("2020 2 $0.75"));
    append(
        &repo,
        [("0001-01-01", 1e308), ("0001-01-02", 1e308), ("9999-12-01", 1e-300)].map(line).concat(),
    );
    assert!(words(&export(&repo, "--period all")).contains("Reviews 5 "));
}

#[test]
fn the_export_holds_no_markup_or_path_from_outside() {
    let repo = Repo::new();
    let markup = "\"></title></svg><img/src=x>";
    let library = format!(
        "## {markup}\n\n**Pattern:** `{markup}`\n\n**Seen in:**\n- `{markup}` (2026-01-02) — {markup}\n"
    );
    repo.write("squad-patterns/recurring-blockers.md", library);
    repo.write(LOG, event("finding-raised", json!({"reviewer": markup, "finding_class": markup})));
    repo.write(
        "../.claude/projects/-srv-private-shop/memory/squad-metrics.jsonl",
        verdicts(markup, 1),
    );
    repo.write(".review-squad/odd/squad-metrics.jsonl/a-folder", "");
    let page = export(&repo, "");
    for absent in ["<img", "-srv-private", repo.home().to_str().unwrap(), "WebSocket"] {
        assert!(!page.contains(absent), "{absent}");
    }
    let policy = "http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'";
    for present in [policy, "&lt;img/src=x&gt;", "Review Squad log 1", "Could not read 1 file."] {
        assert!(page.contains(present), "{present}");
    }
}

#[test]
fn a_reviewers_bar_holds_only_findings_whose_raising_was_logged() {
    let repo = Repo::new();
    let about = |name: &str, class: &str, print: &str| {
        event(name, json!({"reviewer": "jared", "finding_class": class, "fingerprint": print}))
    };
    let overturns =
        about("finding-overturned", "xss", "b") + &about("finding-overturned", "csrf", "c");
    let page = export(repo.write(LOG, about("finding-raised", "xss", "a") + &overturns), "");
    let words = words(&page);
    assert!(words.contains("1 upheld, 0 overturned 1 raised 1 upheld 2 overturned"), "{words}");
    assert!(words.contains("xss jared 1 1 1 1 upheld, 0 overturned 0%"), "{words}");
}

#[test]
fn a_page_lists_only_so_many_and_counts_the_rest() {
    let raised = |number| event("finding-raised", json!({"reviewer": format!("r{number}")}));
    let page = export(Repo::new().write(LOG, (0..1002).map(raised).collect::<String>()), "");
    assert!(page.contains("Not shown: 2 more reviewers.") && page.contains("2 more rows."));
}
