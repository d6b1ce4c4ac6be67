use std::time::{Duration, Instant};

use crate::support::{Random, covered, scan};

const PIECES: &[&str] = &[
    "password=",
    "password:",
    "password ",
    "token=\"",
    "token=a/",
    "token=a+b",
    "key",
    "password: >-\n ",
    "password:\n",
    "token= # ",
    "token=(",
    "\"\"\"",
    "curl ",
    " -u ",
    "curl -u a:",
    "machine a.io password ",
    "auth",
    "auth=(a,\"",
    "Bearer ",
    "--token ",
    "://",
    "://a:b@",
    "@",
    "-----BEGIN",
    concat!("-----BEGIN ", "PRIVATE KEY-----"),
    concat!("-----END ", "PRIVATE KEY-----"),
    "sk-",
    "sk-proj-",
    "glpat-",
    "ghp_",
    "8Q~",
    "a8Q~",
    ":AA",
    "-us1",
    "AccountKey=",
    "Zm9v+Q/x",
    "\\n",
    "\\",
    "%",
    "\n",
    " ",
    "'",
    "\"",
    "é",
    "令",
];

#[test]
fn a_long_line_of_one_piece_takes_linear_time() {
    for piece in PIECES {
        let line = piece.repeat(200_000 / piece.len());
        for text in [
            format!("secret={line}"),
            format!("curl {line}"),
            format!("a://b:{line}@acme.io"),
            line,
        ] {
            let start = Instant::now();
            scan("a.env", &text);
            // Quadratic work on this much text takes minutes.
            assert!(start.elapsed() < Duration::from_secs(10), "{piece}");
        }
    }
}

#[test]
fn findings_in_any_jumble_are_whole_characters_and_never_overlap() {
    let mut random = Random(1);
    for round in 0..10_000 {
        let mut text = String::new();
        for _ in 0..random.below(16) {
            let noise = ["<a3>", "<h32>", "<a36>", "<b64>", "AKIA<B16>", "<b40>", "<p12>"];
            text += &match random.below(3) {
                0 => {
                    let pattern = noise[random.below(noise.len())];
                    random.fill(pattern)
                }
                _ => PIECES[random.below(PIECES.len())].to_owned(),
            };
        }
        let mut previous_end = (0, 0);
        for finding in scan(["a.env", "a.py"][round % 2], &text) {
            let (start, end) = (finding.span.start, finding.span.end);
            assert!(!covered(&text, &finding).is_empty(), "{text}");
            assert!((start.line, start.column) >= previous_end, "{text}");
            previous_end = (end.line, end.column);
        }
    }
}
