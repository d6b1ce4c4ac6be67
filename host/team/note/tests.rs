use super::*;

fn agents() -> Agents {
    Agents::load(&tempfile::tempdir().unwrap().path().to_owned()).unwrap()
}

fn by_rules(message: &str, agents: &Agents) -> Vec<(String, String)> {
    let clauses = clauses::cut(message);
    let parts = rules::split(message, &clauses)
        .into_iter()
        .map(|span| span.part(message, &clauses, agents));
    parts.map(|part| (format!("{:?}", part.kind).to_lowercase(), part.text)).collect()
}

/// How many samples there are, and those that are split wrongly. A sample is a message, and for
/// each of its parts a line `= KIND: some of its words`.
fn mistakes(samples: &str, respell: fn(&str) -> String) -> (usize, Vec<String>) {
    let agents = agents();
    let mistake = |sample: &str| {
        let mut lines = sample.trim().split("\n= ");
        let message = respell(lines.next().unwrap());
        let expected: Vec<_> = lines.map(|line| line.split_once(": ").unwrap()).collect();
        let found = by_rules(&message, &agents);
        let is_right = found.len() == expected.len()
            && found.iter().zip(expected).all(|((kind, text), (wanted, words))| {
                kind == wanted && text.contains(&respell(words))
            });
        (!is_right).then(|| format!("{message:?} gave {found:?}"))
    };
    (samples.split("\n\n").count(), samples.split("\n\n").filter_map(mistake).collect())
}

#[test]
fn the_samples_are_split_as_labelled_in_any_letter_case() {
    for respell in [str::to_owned, str::to_lowercase, str::to_uppercase] {
        let (_, wrong) = mistakes(include_str!("../../../tests/fixtures/notes.txt"), respell);
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

/// The rules are not to be tuned on these, so it shows only the count.
#[test]
fn most_held_out_samples_are_split_as_labelled() {
    let samples = include_str!("../../../tests/fixtures/notes-held-out.txt");
    let (all, wrong) = mistakes(samples, str::to_owned);
    println!("{} of {all} held-out messages are split as labelled", all - wrong.len());
    assert!(3 * wrong.len() < all);
}

#[test]
fn work_goes_to_its_specialist() {
    let agents = agents();
    for (request, reviewer) in [
        ("Patch the SQL injection in search.php", "jared"),
        ("Align the buttons on the pricing page", "stevey"),
        ("Update the README", "pm-cory"),
        ("Fix the off-by-one in the totals", "father-christmas"),
        ("Have Stevey look at the slow query", "stevey"),
    ] {
        assert_eq!(owner::of(&agents, request).reviewer, reviewer, "{request}");
    }
}

#[test]
fn no_word_vanishes() {
    let samples = [
        "# Never zq\nIn the API:\n- add it",
        "Hey, fix zq and add `a. b` (zq, e.g. x); never log zq — later we could zq etc. Why zq?",
        "# Todo\n- [ ] zq, but\n  zq\n\nIn the API:\n1. Don't zq. ```\nzq\n```\nFrom now on, “zq” maybe use zq instead",
    ];
    let agents = agents();
    mangle::check(100, &samples, |message| {
        let shown: String = by_rules(message, &agents).into_iter().map(|(_, text)| text).collect();
        let count = |text: &str| text.split_whitespace().filter(|word| *word == "zq").count();
        assert!(shown.matches("zq").count() >= count(message), "{shown:?}");
    });
}
