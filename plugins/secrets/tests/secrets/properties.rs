use crate::support::{Random, covered, scan, secrets};

const SAMPLES: [&str; 7] = [
    "DB_PASSWORD=<p18>\nexport API_KEY=\"<a32>\"\nurl: postgres://app:<a20>@db.shop.io:5432/x\n",
    "let token: &'static str = // why\n    \"<a30>\";\ndefine('SECRET', '<h32>');\nauth=(\"bo\", \"<a14>\")\n",
    "secret: >-\n  <b40>\n  <b40>==\n- name: API_KEY\n  value: <a28>\nAuthorization: Bearer <u40>\n",
    "curl -sSu bo:<a16> \\\n  https://api.shop.io | jq\nmachine shop.io login bo password <a16>\n",
    "AKIA<B16>,<b40>\nx = 'ghp_<a36>'\nglpat-<u20>.01.<l9> <d9>:AA<u33> xoxb-<d11>-<a24>\n",
    concat!("-----BEGIN ", "PRIVATE KEY-----\n<b64>\n<b64>\n<b12>\n-----END PRIVATE KEY-----\n"),
    concat!("{\"key\": \"-----BEGIN RSA ", "PRIVATE KEY-----\\n<b64>\\n<b30>\\/<b33>\\n\"}"),
];

fn samples() -> [String; 7] {
    SAMPLES.map(|sample| Random(7).fill(sample))
}

#[test]
fn secrets_are_whole_characters_in_order_and_apart() {
    let samples = samples();
    assert!(samples.iter().all(|sample| !secrets("a.env", sample).is_empty()));
    mangle::check(600, &samples.each_ref().map(String::as_str), |text| {
        for path in ["a.rs", "a.env", ".netrc"] {
            let (found, mut end) = (scan(path, text), (0, 0));
            for finding in &found {
                assert!(!covered(text, finding).is_empty());
                assert!(end <= (finding.span.start.line, finding.span.start.column));
                end = (finding.span.end.line, finding.span.end.column);
            }
        }
    });
}

#[test]
fn no_damage_to_other_lines_hides_a_token() {
    let line = Random(1).fill("npm_<a36>");
    mangle::check(600, &samples().each_ref().map(String::as_str), |text| {
        let [before, after] = [0, 1].map(|half| {
            let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
            [first, second][half]
        });
        let text = format!("{before}\n{line}\n{after}");
        assert!(secrets("a.env", &text).iter().any(|secret| secret.contains(&line)));
    });
}
