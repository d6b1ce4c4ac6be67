id: python-self-comparison
language: python
severity: error
message: Both sides are the same
note: >-
  The result does not depend on the value, so one side was probably meant to be something else,
  such as the other object's field.
utils:
  # A call may give a new value each time.
  plain:
    any: [{kind: identifier}, {kind: attribute}, {kind: subscript}, {kind: comparison_operator}]
    not: {regex: '\('}
rule:
  any:
    - kind: comparison_operator
      all:
        - has: {nthChild: 1, pattern: $SIDE, precedes: {precedes: {pattern: $SIDE}}, matches: plain}
        # `x != x` and `x == x` test for NaN.
        - not: {regex: '!=|^([fnvx]|val|value|num|number) *=='}
        - not: {inside: {stopBy: end, kind: function_definition, regex: '(?i-u)nan'}}
    - kind: boolean_operator
      all:
        - has: {field: left, pattern: $SIDE}
        - has: {field: right, pattern: $SIDE, matches: plain}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      def __eq__(self, other):
          return self.x == other.x and self.y == self.y
    - |
      ready = order.paid and order.paid
  good:
    - |
      def __eq__(self, other):
          return self.x == other.x and self.y == other.y
    - |
      missing = price != price
      present = x == x
      pair = next(items) == next(items)
      longer = a.b < a.b.c
