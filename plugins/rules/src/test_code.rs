//! Test code that its path does not give away.

use squad_sdk::reviewer::syntax;
use squad_sdk::{Position, Span};

const RUST: &str = r"
id: test-code
language: rust
rule:
  any:
    - any: [{kind: function_item}, {kind: mod_item}, {kind: impl_item}]
      follows:
        stopBy: {not: {any: [{kind: attribute_item}, {kind: line_comment}, {kind: block_comment}]}}
        kind: attribute_item
        regex: '^#\[(cfg\((all\()?test[,)]|([a-z_]+::)*([a-z_]*test|test_case|bench)[\](])'
    - any: [{kind: source_file}, {kind: declaration_list}]
      has: {kind: inner_attribute_item, regex: '^#!\[cfg\((all\()?test[,)]'}
";

const VITEST: &str = r"
id: test-code
language: javascript
rule:
  kind: statement_block
  inside: {field: consequence, has: {field: condition, regex: '^\(import\.meta\.vitest\)$'}}
";

const GO_HELPERS: &str = r#"
id: test-code
language: go
rule:
  kind: source_file
  has: {kind: import_declaration, regex: '"testing"'}
"#;

/// Sorted, and none inside another.
pub struct TestCode(Vec<Span>);

impl TestCode {
    /// Only the tests that overlap a changed line.
    pub fn within(text: &str, language: &str) -> Result<Self, String> {
        let rule = match language {
            "rust" => RUST,
            "go" if text.contains("\"testing\"") => GO_HELPERS,
            "javascript" | "typescript" | "tsx" if text.contains("import.meta.vitest") => VITEST,
            _ => return Ok(Self(Vec::new())),
        };
        let matches = syntax::match_rules(&[rule.to_owned()])?;
        let mut spans: Vec<Span> = matches.iter().map(|found| found.span).collect();
        spans.dedup_by(|inner, outer| order(inner.end) <= order(outer.end));
        Ok(Self(spans))
    }

    pub fn holds(&self, span: Span) -> bool {
        let next = self.0.partition_point(|test| order(test.end) <= order(span.start));
        self.0.get(next).is_some_and(|test| order(test.start) <= order(span.start))
    }
}

fn order(position: Position) -> (u32, u32) {
    (position.line, position.column)
}
