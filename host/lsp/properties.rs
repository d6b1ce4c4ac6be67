use serde::de::IgnoredAny;
use serde_json::Value;

use super::input::without_lone_surrogates;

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
