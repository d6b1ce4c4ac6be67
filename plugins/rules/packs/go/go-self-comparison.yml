id: go-self-comparison
language: go
severity: error
message: Both sides are the same
note: >-
  The result does not depend on the value, so one side was probably meant to be something else,
  such as the other element or the other struct's field.
rule:
  kind: binary_expression
  all:
    - has: {field: left, pattern: $SIDE}
    - has:
        field: right
        pattern: $SIDE
        any: [{kind: identifier}, {kind: selector_expression}, {kind: index_expression}, {kind: binary_expression}]
        # A call or a receive may give a new value each time.
        not: {regex: '\(|<-'}
    - any:
        - has: {field: operator, regex: '^(&&|\|\||[<>]=?)$'}
        # `x != x` and `x == x` test for NaN.
        - all:
            - has: {field: operator, regex: '^[=!]=$'}
            - not: {regex: '^([A-Za-z_]+ *!|([fnvxy]|val|value) *=)'}
            - not: {inside: {stopBy: {kind: block}, kind: block, regex: NaN}}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      package main

      func (s byAge) Less(i, j int) bool { return s[i].Age < s[i].Age }
  good:
    - |
      package main

      func (s byAge) Less(i, j int) bool { return s[i].Age < s[j].Age }
    - |
      package main

      func isMissing(f float64) bool { return f != f || next() == next() }
