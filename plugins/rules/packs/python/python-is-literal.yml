id: python-is-literal
language: python
severity: error
message: '`is` compares identity, not the value of this literal'
note: >-
  Equal strings, numbers and containers need not be the same object, so the result depends on
  the interpreter and on where the value came from. Use `==` or `!=`.
utils:
  literal:
    any:
      - kind: string
      - kind: integer
      - kind: float
      - kind: list
      - kind: dictionary
      - kind: set
      - kind: tuple
      - {kind: unary_operator, has: {kind: integer}}
rule:
  kind: comparison_operator
  has:
    all:
      - matches: literal
      - any:
          - follows: {regex: '^is( +not)?$'}
          - precedes: {regex: '^is( +not)?$'}
metadata:
  class: logic-error
  words: [' is ']
  bad:
    - |
      done = state is "done"
    - |
      failed = code is not -1
    - |
      empty = items is []
  good:
    - |
      done = state == "done"
      absent = table["key"] is None
      exact = flag is not True
