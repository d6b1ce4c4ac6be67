//! A finding is said once, and its dismissal holds for that code and no other.

use fake_model::FakeModel;
use serde_json::json;

use crate::script::{finding, says, with};
use crate::support::{Repo, code};

const HEADER: &str = "def load(db, key):\n";
const CHECK: &str = "    key = checked(key)\n";
const QUERY: &str = "    db.execute(f\"SELECT * FROM t WHERE id = {key}\")\n";

/// On the default branch, with its checked query dismissed.
fn dismissed() -> Repo {
    let repo = Repo::new();
    repo.write("a.py", [HEADER, CHECK, QUERY].concat());
    assert_eq!(repo.review("").places(), ["a.py:3"]);
    assert_eq!(repo.run("overturn M1 --reason checked").code, 0);
    repo.commit("Load");
    repo
}

#[test]
fn a_new_copy_above_does_not_take_it_over() {
    let repo = dismissed();
    assert_eq!(
        repo.write("a.py", [HEADER, QUERY, CHECK, QUERY].concat()).review("HEAD").places(),
        ["a.py:2"]
    );
    assert_eq!(
        repo.write("a.py", [HEADER, CHECK, QUERY, QUERY].concat()).review("a.py").places(),
        ["a.py:4"]
    );
}

#[test]
fn it_follows_a_rename_but_does_not_pass_from_a_deleted_file_to_other_code() {
    let repo = dismissed();
    repo.remove("a.py").commit("Remove");
    repo.write("moved.py", ["import os\n", HEADER, CHECK, QUERY].concat());
    assert_eq!(
        repo.write("new.py", [HEADER, QUERY, &code("other", 3)].concat()).review("HEAD").places(),
        ["new.py:2"]
    );
}

#[test]
fn it_ends_when_the_body_that_a_model_quoted_changes() {
    let bodies = [
        "def mean(u):\n    return u.total / u.count",
        "def mean(u):\n    return 1 / 0",
        "def mean(  # of all\n    u):\n    return u.total / u.count",
    ];
    let raised = bodies.map(|body| finding("a.py", 1, body));
    let repo = Repo::new();
    let review = |body: usize| {
        let raised = [raised[body].clone()];
        let model = FakeModel::start(move |call| says(call, "father-christmas-review", &raised));
        repo.write("a.py", bodies[body]).ask(&model, "--no-cache").places()
    };
    assert_eq!(review(0), ["a.py:1"]);
    repo.run("overturn M1 --reason fine");
    assert!(review(0).is_empty() && review(2).is_empty());
    assert_eq!(review(1), ["a.py:1"]);
}

#[test]
fn it_survives_a_quoted_comment_and_another_spelling_of_the_class() {
    let repo = Repo::new();
    repo.write("a.py", "def f(u):\n    # The mean\n    t = u.total / u.count\n");
    let review = |quote: &str, class: &str| {
        let raised = [with(finding("a.py", 2, quote), json!({"class": class}))];
        let model = FakeModel::start(move |call| says(call, "father-christmas-review", &raised));
        repo.ask(&model, "--no-cache").places()
    };
    assert_eq!(review("u.total / u.count", "logic-error"), ["a.py:3"]);
    repo.run("overturn M1 --reason fine");
    assert!(review("# The mean\n    t = u.total", "Logic_Error").is_empty());
}

#[test]
fn a_finding_is_listed_once_across_a_rename() {
    let repo = Repo::new();
    repo.write("a.py", [HEADER, QUERY].concat()).commit("Load").git("mv a.py b.py");
    assert_eq!(repo.commit("Move").review("--incremental HEAD~2..HEAD").places(), ["b.py:2"]);
}
