//! Gemini's `generateContent`. It caches a shared prefix without being asked.

use serde_json::{Value, json};
use squad_sdk::adapter::{Failure, FailureKind, HttpRequest, Prompt, Target};

use crate::http::{self, Draft};
use crate::json::Loose;
use crate::{failure, prompt, usage};

const COUNTS: [&str; 4] =
    ["promptTokenCount", "cachedContentTokenCount", "candidatesTokenCount", "thoughtsTokenCount"];

pub fn encode(target: &Target, prompt: &Prompt) -> Result<HttpRequest, String> {
    let mut config = json!({ "maxOutputTokens": prompt.max_output_tokens });
    if let Some(schema) = prompt::schema(prompt)? {
        config["responseMimeType"] = "application/json".into();
        config["responseJsonSchema"] = schema;
    }
    if let Some(effort) = prompt::effort(prompt) {
        config["thinkingConfig"]["thinkingLevel"] = effort.to_ascii_uppercase().into();
    }
    let mut body = json!({ "generationConfig": config });
    let system = parts(&[&prompt.system]);
    if !system.is_empty() {
        body["systemInstruction"]["parts"] = system.into();
    }
    body["contents"] = json!([{ "role": "user", "parts": parts(&[&prompt.shared, &prompt.task]) }]);
    // Google's own listings put this before each id.
    let model = http::model(target)?.trim_start_matches("models/");
    Ok(http::post(&format!("/v1beta/models/{}:generateContent", percent_encoded(model)), &body))
}

fn parts(texts: &[&str]) -> Vec<Value> {
    prompt::without_blanks(texts).into_iter().map(|text| json!({ "text": text })).collect()
}

fn percent_encoded(segment: &str) -> String {
    let encode = |byte: u8| {
        let is_plain = byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        if is_plain { char::from(byte).to_string() } else { format!("%{byte:02X}") }
    };
    segment.bytes().map(encode).collect()
}

pub fn read(draft: &mut Draft, document: &Value) {
    let candidate = &document["candidates"][0];
    let spoken =
        candidate["content"]["parts"].items().iter().filter(|part| part["thought"] != true);
    draft.text.extend(spoken.map(|part| part["text"].text()));
    draft.refusal.push_str(document["promptFeedback"]["blockReason"].text());
    let counts = &document["usageMetadata"];
    if counts.is_object() {
        draft.usage = Some(usage::from_gemini(usage::totals(&[counts], COUNTS)));
    }
    if let Some(reason) = candidate["finishReason"].as_str() {
        draft.ending = Some(ending(reason));
    }
}

fn ending(reason: &str) -> Result<(), Failure> {
    match reason {
        "STOP" => Ok(()),
        "MAX_TOKENS" | "CONTINUATION" => Err(failure::cut_off()),
        "SAFETY"
        | "RECITATION"
        | "LANGUAGE"
        | "BLOCKLIST"
        | "PROHIBITED_CONTENT"
        | "SPII"
        | "ESCALATION"
        | "PUP_LIMITED_DISABLED" => Err(failure::refused(reason)),
        _ => Err(failure::stopped_oddly(FailureKind::Unreadable, reason)),
    }
}
