use futures_util::FutureExt;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::input::{forward, without_lone_surrogates};

#[test]
fn only_lone_surrogates_are_replaced_and_all_of_them() {
    let sample = r#""a\ud83d\udd0e \ud83d é\\ud83d\uDD0E\ud83d\ud83d\udd0e\n\u00e9""#;
    mangle::check(3000, &[sample], |json| {
        let mended = without_lone_surrogates(json.into());
        assert_eq!(mended.len(), json.len());
        if serde_json::from_str::<Value>(json).is_ok() {
            assert_eq!(mended, json);
        } else if json.starts_with('"') && serde_json::from_str::<IgnoredAny>(json).is_ok() {
            serde_json::from_str::<String>(&mended).unwrap();
        }
    });
}

fn forwarded(stream: &[u8]) -> Vec<u8> {
    let mut passed = Vec::new();
    let _ = forward(stream, &mut passed, |_| {}).now_or_never().unwrap();
    passed
}

#[test]
fn what_is_passed_on_from_any_stream_is_whole_messages() {
    let bodies = [
        r#"{"jsonrpc":"2.0","method":"a","params":{"b":"é"},"id":1}"#,
        r#"{"jsonrpc":"2.0","result":null,"id":"c"}"#,
    ];
    let sample =
        bodies.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).concat();
    assert_eq!(forwarded(sample.as_bytes()), sample.as_bytes());
    let other = "content-type: a\ncontent-length:31\n\n{\"id\":2,\"method\":\"\\ud83d\",\"\":1}";
    mangle::check(2000, &[&sample, other], |stream| {
        let passed = forwarded(stream.as_bytes());
        assert_eq!(forwarded(&passed), passed);
    });
}
