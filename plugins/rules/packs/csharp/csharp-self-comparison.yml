id: csharp-self-comparison
language: csharp
severity: error
message: Both sides are the same
note: >-
  Comparing a value with itself, or assigning it to itself, does nothing useful. One side was
  probably meant to be something else, such as the other object's property or `this.name`.
rule:
  any:
    - kind: binary_expression
      all:
        - has: {field: operator, regex: '^(==|!=|<=?|>=?|&&|\|\||\?\?)$'}
        - has: {field: left, pattern: $SAME}
        - has: {field: right, pattern: $SAME}
        # A call or `++` can give another value each time.
        - not: {regex: '(?-u)\+\+|--|[\w>] ?\('}
        # `x != x` tests for NaN, and so may `x == x` among floats.
        - not: {regex: '(?-u)^\w+ *!= *\w+$|^[0-9]+ *== *[0-9]+$'}
        - not: {regex: '[=!]=', inside: {stopBy: end, kind: method_declaration, regex: '(?-u)double|float|NaN|NAN|(is|_|\b)nan'}}
    # An object initialiser's `Name = Name` is not a statement, and is fine.
    - kind: expression_statement
      has:
        kind: assignment_expression
        all:
          - has: {field: left, kind: identifier, pattern: $SAME}
          - has: {field: right, pattern: $SAME}
          - has: {field: operator, regex: ^=$}
    - kind: invocation_expression
      all:
        - has: {field: function, regex: '^[^(]*\.(Equals|CompareTo)$', has: {field: expression, pattern: $SAME}}
        - has: {field: arguments, has: {has: {pattern: $SAME}}}
        - not: {inside: {stopBy: end, kind: method_declaration, regex: '^\[Benchmark'}}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      class Users {
        User Find(int id) { return users.First(user => user.Id == user.Id); }
      }
    - |
      class User {
        User(string name) { name = name; }
      }
    - |
      class User {
        int Order(User other) { return other.Name.CompareTo(other.Name); }
      }
  good:
    - |
      class User {
        User(string name) { this.name = name; }
        User Copy() { return new User { Name = Name }; }
        bool Same(User other) { return Id == other.Id && Name.Equals(other.Name); }
        int Toss() { return dice.Roll().CompareTo(dice.Roll()); }
        [Benchmark] public bool SameReference() { return key.Equals(key); }
        bool TwoRows() { return rows.Read() && rows.Read(); }
      }
