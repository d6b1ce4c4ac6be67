id: python-repeated-condition
language: python
severity: error
message: An earlier branch has the same condition
note: >-
  The earlier branch always wins, so this one never runs. The condition was probably copied and
  not changed.
rule:
  any: [{kind: comparison_operator}, {kind: boolean_operator}]
  all:
    - inside: {kind: elif_clause, field: condition}
    - pattern: $CONDITION
    - not: {regex: '\(|:='}
    - inside:
        any:
          - inside: {has: {field: condition, pattern: $CONDITION}}
          - follows: {stopBy: end, kind: elif_clause, has: {field: condition, pattern: $CONDITION}}
metadata:
  class: logic-error
  searches: file
  words: [elif]
  bad:
    - |
      if plan == "free":
          limit = 1
      elif plan == "team":
          limit = 10
      elif plan == "team":
          limit = 100
  good:
    - |
      if plan == "free":
          limit = 1
      elif plan == "team":
          limit = 10
      elif plan == "company":
          limit = 100
