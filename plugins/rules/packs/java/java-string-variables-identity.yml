id: java-string-variables-identity
language: java
severity: warning
message: '`==` compares which strings these are, not their text'
note: >-
  Two strings with the same text can be different objects, so the comparison passes with literals
  in a test and fails with text that is read or built at run time. Use `Objects.equals(a, b)`.
utils:
  declares-left:
    any:
      - {kind: formal_parameter, has: {field: name, pattern: $LEFT}}
      - {kind: enhanced_for_statement, has: {field: name, pattern: $LEFT}}
      - any: [{kind: local_variable_declaration}, {kind: field_declaration}]
        has: {kind: variable_declarator, has: {field: name, pattern: $LEFT}, not: {has: {kind: dimensions}}}
  other-left:
    matches: declares-left
    not: {has: {field: type, regex: '^String$'}}
  text-left:
    matches: declares-left
    has: {field: type, regex: '^String$'}
  # Every declaration of the name that is in scope is of a `String`.
  left-is-text:
    not:
      inside:
        stopBy: end
        any:
          - matches: other-left
          - has: {matches: other-left}
          - has: {field: parameters, any: [{pattern: $LEFT}, {has: {any: [{pattern: $LEFT}, {matches: other-left}]}}]}
    inside:
      stopBy: end
      any:
        - matches: text-left
        - has: {matches: text-left}
        - has: {field: parameters, has: {matches: text-left}}
  declares-right:
    any:
      - {kind: formal_parameter, has: {field: name, pattern: $RIGHT}}
      - {kind: enhanced_for_statement, has: {field: name, pattern: $RIGHT}}
      - any: [{kind: local_variable_declaration}, {kind: field_declaration}]
        has: {kind: variable_declarator, has: {field: name, pattern: $RIGHT}, not: {has: {kind: dimensions}}}
  other-right:
    matches: declares-right
    not: {has: {field: type, regex: '^String$'}}
  text-right:
    matches: declares-right
    has: {field: type, regex: '^String$'}
  # Every declaration of the name that is in scope is of a `String`.
  right-is-text:
    not:
      inside:
        stopBy: end
        any:
          - matches: other-right
          - has: {matches: other-right}
          - has: {field: parameters, any: [{pattern: $RIGHT}, {has: {any: [{pattern: $RIGHT}, {matches: other-right}]}}]}
    inside:
      stopBy: end
      any:
        - matches: text-right
        - has: {matches: text-right}
        - has: {field: parameters, has: {matches: text-right}}
rule:
  kind: binary_expression
  all:
    - has: {field: operator, regex: '^[=!]=$'}
    - has: {field: left, kind: identifier, pattern: $LEFT}
    - has: {field: right, kind: identifier, pattern: $RIGHT}
    # A constant may be a sentinel, which is known by its identity.
    - not: {has: {regex: '^[A-Z][A-Z0-9_]+$'}}
    - matches: left-is-text
    - matches: right-is-text
    # A shortcut in a method that goes on to compare the text.
    - not:
        inside:
          inside:
            kind: if_statement
            has: {field: consequence, regex: '^[{\s]*return (true|0);'}
            inside: {inside: {has: {field: name, regex: '^(equals|compare)'}}}
    # Strings that are interned, whose text is compared too, or of which one was set from the other.
    - not:
        inside:
          stopBy: {kind: method_declaration}
          kind: method_declaration
          any:
            - regex: '\.intern\(\)'
            - has:
                stopBy: end
                all:
                  - any: [{kind: variable_declarator}, {kind: assignment_expression}]
                  - any:
                      - all: [{has: {nthChild: 1, pattern: $LEFT}}, {has: {stopBy: end, kind: identifier, pattern: $RIGHT}}]
                      - all: [{has: {nthChild: 1, pattern: $RIGHT}}, {has: {stopBy: end, kind: identifier, pattern: $LEFT}}]
            - has:
                stopBy: end
                kind: method_invocation
                all:
                  - has: {field: name, regex: '^(equals|compare|regionMatches)'}
                  - has: {stopBy: end, kind: identifier, pattern: $LEFT}
                  - has: {stopBy: end, kind: identifier, pattern: $RIGHT}
metadata:
  class: logic-error
  tests: skip
  searches: file
  words: ['String ']
  bad:
    - |
      class Check {
        boolean same(String given, String wanted) { return given == wanted; }
      }
    - |
      class Check {
        String owner;
        boolean foreign(User user) {
          String name = user.name();
          return name != owner;
        }
      }
  good:
    - |
      class Check {
        boolean same(String given, String wanted) { return Objects.equals(given, wanted); }
      }
    - |
      class Check {
        String a, b;
        boolean same(int a, int b) { return a == b; }
        boolean fast(String x, String y) { return x == y || x.equals(y); }
        boolean unset(String x) { return x == null; }
        Matcher matcher() { return (a, b) -> a == b; }
      }
    - |
      class Check {
        static final String UNSET = new String();
        boolean unset(String name) { return name == UNSET; }
        boolean unchanged(String in) {
          String out = expand(in);
          return out == in;
        }
        static boolean equals(String a, String b) {
          if (a == b) return true;
          return sameBytes(a, b);
        }
      }
