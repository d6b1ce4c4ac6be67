id: java-string-identity
language: java
severity: error
message: '`==` compares which string this is, not its text'
note: >-
  Two strings with the same text can be different objects, so the comparison passes with literals
  in a test and fails with text that is read or built at run time. Use `"text".equals(value)` or
  `Objects.equals(a, b)`.
rule:
  kind: binary_expression
  all:
    - has: {field: operator, regex: '^[=!]=$', pattern: $$OPERATOR}
    - any:
        - all: [{has: {field: right, kind: string_literal, pattern: $TEXT}}, {has: {field: left, pattern: $VALUE}}]
        - all: [{has: {field: left, kind: string_literal, pattern: $TEXT}}, {has: {field: right, pattern: $VALUE}}]
    - not: {has: {regex: '^null$|\.intern\(\)$'}}
transform:
  NOT: {replace: {source: $OPERATOR, replace: '=', by: ''}}
fix: $NOT$TEXT.equals($VALUE)
metadata:
  class: logic-error
  words: ['==', '!=']
  bad:
    - |
      class Check {
        boolean admin(String role) { return role == "admin"; }
      }
    - |
      class Check {
        boolean named(User user) { return "" != user.name(); }
      }
  good:
    - |
      class Check {
        boolean admin(String role) { return role != null && "admin".equals(role); }
        boolean flag(String word) { return word.charAt(0) == '-'; }
      }
