id: python-exception-not-raised
language: python
severity: error
message: An exception is created but not raised
note: >-
  Creating an exception does nothing by itself, so the code carries on as if all were well.
  Put `raise` in front of it.
# Built-in names only: a call to some `LogError(...)` may be an ordinary function.
rule:
  kind: call
  all:
    - has:
        field: function
        kind: identifier
        regex: '^(Exception|(Assertion|Attribute|Connection|FileNotFound|Import|Index|IO|Key|Lookup|NotImplemented|OS|Permission|Runtime|Timeout|Type|Value)Error)$'
    - inside: {kind: expression_statement}
metadata:
  class: error-handling
  tests: skip
  words: ['Error(', 'Exception(']
  bad:
    - |
      if amount < 0:
          ValueError("the amount is negative")
  good:
    - |
      if amount < 0:
          raise ValueError("the amount is negative")
    - |
      error = ValueError("the amount is negative")
      future.set_exception(TimeoutError())
      LogError("the amount is negative")
