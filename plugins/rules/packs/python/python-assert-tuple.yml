id: python-assert-tuple
language: python
severity: error
message: An assertion on a tuple always passes
note: >-
  The parentheses make the condition and its message one tuple, and a tuple with anything in it
  is true. Write `assert condition, message`.
rule:
  kind: tuple
  all:
    - inside: {kind: assert_statement}
    - nthChild: 1
    - has: {nthChild: 1, not: {kind: list_splat}}
metadata:
  class: logic-error
  words: ['assert (', 'assert(']
  bad:
    - |
      assert (total > 0, "the total must be positive")
  good:
    - |
      assert total > 0, "the total must be positive"
      assert (total > 0), ("bad total", total)
      assert (x, y) == (1, 2)
