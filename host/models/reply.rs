//! Finds the JSON in what a model wrote.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Stop;

/// A broken object is read again from each brace in it, so a reply must not hold many.
const MOST_BROKEN: usize = 200;
/// Masking takes a plugin call for each. No output limit leaves room for this many.
const MOST_STRINGS: usize = 20_000;

/// The last object that has the key `needed`, whether bare, fenced or amid prose. An earlier one
/// may be a draft, or a copy of the format.
pub fn read_json<T: DeserializeOwned>(text: &str, needed: &str) -> Result<T, String> {
    // A reasoning model on a local server thinks aloud before it answers.
    let thought =
        text.trim_start().strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    let mut rest = thought.map_or(text, |(_, answer)| answer);
    let mut found = Err(format!("it holds no JSON object with `{needed}`"));
    let mut broken = 0;
    while let Some(start) = rest.find('{') {
        rest = &rest[start..];
        let opens_object = rest[1..].trim_start().starts_with('"');
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<Value>();

        match opens_object.then(|| values.next()).flatten() {
            Some(Ok(value)) => {
                if value.get(needed).is_some() {
                    found =
                        serde_path_to_error::deserialize(value).map_err(|error| error.to_string());
                }
                rest = &rest[values.byte_offset()..];
            }
            // What follows is inside the unfinished object, and what came before is not the answer.
            Some(Err(error)) if error.is_eof() => return Err("its JSON is cut off".into()),
            Some(Err(error)) => {
                broken += 1;
                if broken > MOST_BROKEN
                    || read_before(&error, rest).contains(&format!("\"{needed}\""))
                {
                    found = Err(format!("its JSON is not valid: {error}"));
                }
                rest = if broken > MOST_BROKEN { "" } else { &rest[1..] };
            }
            None => rest = &rest[1..],
        }
    }
    found
}

fn read_before<'a>(error: &serde_json::Error, text: &'a str) -> &'a str {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    &text[..text.floor_char_boundary(lines.map(str::len).sum::<usize>() + error.column())]
}

/// The same, with each of its strings put through `mask`.
pub fn read_masked_json<T: DeserializeOwned>(
    text: &str,
    needed: &str,
    mask: &dyn Fn(&str) -> Result<String, Stop>,
) -> Result<T, String> {
    let mut reply = read_json(text, needed)?;
    let strings = strings_in(&mut reply);
    if strings.len() > MOST_STRINGS {
        return Err(format!("it holds over {MOST_STRINGS} strings"));
    }
    for text in strings {
        *text = mask(text).map_err(|stop| stop.message)?;
    }
    serde_path_to_error::deserialize(reply).map_err(|error| error.to_string())
}

fn strings_in(value: &mut Value) -> Vec<&mut String> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter_mut().flat_map(strings_in).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(strings_in).collect(),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Result<Value, String> {
        read_json(text, "findings")
    }

    #[test]
    fn json_is_found_among_prose_code_and_drafts() {
        for text in [
            r#"{"findings": [1]}"#,
            "Here:\n```json\n{\"findings\": [1]}\n```\nDone {really}.",
            r#"In `if (x) { y }` and {"a": 1}, I first had {"findings": []}, but: {"findings": [1]}"#,
            r#"<think>{"findings": [</think>{"findings": [1]}"#,
        ] {
            assert_eq!(read(text), Ok(json!({"findings": [1]})), "{text}");
        }
    }

    #[test]
    fn the_last_answer_is_read_or_none_is() {
        let many = r#"{"findings": []} "#.to_owned() + &r#"{"a": 1} "#.repeat(300);
        assert_eq!(read(&(many + r#"{"findings": [1]}"#)), Ok(json!({"findings": [1]})));
        let samples = [
            "<think>{\"findings\": [</think> In `f() { a }`:\n```json\n{\"findings\": [{\"a\": \"}\"}]}\n```",
            "{ \"a\": b } {\n  \"é\": 1,\n  \"findings\": [oops]\n}",
        ];
        mangle::check(2000, &samples, |prose| {
            let answer = json!({"findings": [prose.replace("</think>", "")], "last": true});
            assert!(read(prose).ok().is_none_or(|found| found.get("findings").is_some()));
            assert_eq!(read(&format!("{answer:#}")), Ok(answer.clone()));
            assert!(read(&format!("{prose}\n.\n{answer}")).ok().is_none_or(|it| it == answer));
        });
    }

    #[test]
    fn a_flood_of_strings_is_refused_before_any_is_masked() {
        let reply = json!({"findings": vec!["a"; MOST_STRINGS + 1]}).to_string();
        let read = read_masked_json::<Value>(&reply, "findings", &|_| panic!("it was masked"));
        assert_eq!(read, Err("it holds over 20000 strings".into()));
    }

    #[test]
    fn a_broken_answer_is_not_replaced_by_an_empty_example() {
        for text in [
            "Looks good!",
            "{}",
            r#"{"findings": []} then {"findings": [{"a": "b"#,
            r#"{"findings": []} then {"findings": [oops]}"#,
            r#"{"findings": []} then {"summary": "", "findings": [oops]}"#,
            &format!(r#"{{"findings": []}} {} {{"findings": [1]}}"#, r#"{"a": b} "#.repeat(300)),
        ] {
            assert!(read(text).is_err(), "{text}");
        }
    }
}
