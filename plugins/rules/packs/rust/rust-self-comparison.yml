id: rust-self-comparison
language: rust
severity: error
message: Both sides are the same
note: >-
  The result does not depend on the value, so one side was probably meant to be something else,
  such as the other element or the other struct's field.
rule:
  kind: binary_expression
  all:
    - has: {field: operator, regex: '^(&&|\|\||[<>]=?|[=!]=)$'}
    - has: {field: left, pattern: $SIDE}
    - has:
        field: right
        pattern: $SIDE
        any: [{kind: identifier}, {kind: field_expression}, {kind: index_expression}, {kind: unary_expression}, {kind: binary_expression}]
        # A call, a macro or an `await` may give a new value each time.
        not: {regex: '\(|![\[{]|\.await'}
    # `x != x` and `x == x` test for NaN.
    - not:
        all:
          - has: {field: operator, regex: '^[=!]=$'}
          - inside: {stopBy: {kind: function_item}, kind: function_item, regex: '(?-u)f32|f64|[Ff]loat|NaN|NAN|(_|\b)nan\b'}
metadata:
  class: logic-error
  tests: skip
  words: [' == ', ' != ', ' < ', ' > ', ' <= ', ' >= ', ' && ', ' || ']
  bad:
    - |
      fn same(a: &User, b: &User) -> bool { a.id == a.id }
    - |
      fn both(a: Flags, b: Flags) -> bool { a.ready && a.ready }
  good:
    - |
      fn same(a: &User, b: &User) -> bool { a.id == b.id }
    - |
      fn is_missing(x: f64) -> bool { x != x }
      fn pair(items: &mut Items) -> bool { items.next() == items.next() }
