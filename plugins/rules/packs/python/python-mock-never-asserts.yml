id: python-mock-never-asserts
language: python
severity: error
message: This checks nothing about the mock
note: >-
  A mock makes up any attribute that it is asked for, and an assertion method does nothing until
  it is called. Write `mock.assert_called_once_with(...)`, as a statement of its own.
rule:
  kind: attribute
  any:
    - all:
        - has: {field: attribute, regex: '^(called_once|called_with|called_once_with|not_called|has_calls)$'}
        - inside: {kind: call, inside: {any: [{kind: assert_statement}, {kind: expression_statement}]}}
    - all:
        - has: {field: attribute, regex: '^assert_(not_|any_)?(called|awaited|call)'}
        - inside: {kind: expression_statement}
metadata:
  class: weak-test
  words: [called, awaited, has_calls, any_call]
  bad:
    - |
      assert send.called_once_with("ada@example.com")
    - |
      send.assert_called_once
  good:
    - |
      send.assert_called_once_with("ada@example.com")
      assert send.called
