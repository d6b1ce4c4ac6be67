id: java-self-comparison
language: java
severity: error
message: Both sides are the same
note: >-
  Comparing a value with itself, or assigning it to itself, does nothing useful. One side was
  probably meant to be something else, such as the other object's field or `this.name`.
utils:
  # `next() && next()` does two things.
  changes: {regex: '(?-u)\+\+|--|\b(next|read|poll|pop|take|accept|consume|match|skip|rand|new )'}
rule:
  any:
    - kind: binary_expression
      all:
        - has: {field: operator, regex: '^(==|!=|<=?|>=?|&&|\|\|)$'}
        - has: {field: left, pattern: $SAME}
        - has: {field: right, pattern: $SAME}
        - not: {matches: changes}
        # `x != x` tests for NaN, and so may `x == x` among floats.
        - not: {regex: '(?-u)^\w+ *!= *\w+$|^[0-9]+ *== *[0-9]+$'}
        - not: {regex: '[=!]=', inside: {stopBy: end, kind: method_declaration, regex: '(?-u)double|float|NaN|NAN|(is|_|\b)nan'}}
    - kind: assignment_expression
      all:
        - has: {field: left, pattern: $SAME}
        - has: {field: right, pattern: $SAME}
        - has: {field: operator, regex: ^=$}
    - kind: method_invocation
      any:
        - pattern: $SAME.equals($SAME)
        - pattern: $SAME.compareTo($SAME)
        - pattern: Objects.equals($SAME, $SAME)
      not: {matches: changes}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      class Point {
        boolean same(Point other) { return x == other.x && other.y == other.y; }
      }
    - |
      class User {
        User(String name) { name = name; }
      }
    - |
      class User {
        boolean same(User other) { return other.id().equals(other.id()); }
      }
    - |
      class User {
        boolean owns(long id) { return id == id; }
      }
  good:
    - |
      class Point {
        Point(double x) { this.x = x; }
        boolean same(Point other) { return x == other.x && name.equals(other.name); }
        boolean undefined(double x) { return x != x; }
        boolean twoRows() { return rows.next() && rows.next(); }
      }
