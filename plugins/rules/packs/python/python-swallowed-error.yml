id: python-swallowed-error
language: python
severity: warning
message: A failed write is ignored, whatever the error
note: >-
  The program carries on as if the data were saved or sent, and nothing records that it was not.
  Catch only the error that you expect, log it, or say in a comment why it does not matter.
rule:
  kind: except_clause
  all:
    - regex: '^except( +(Base)?Exception( +as +[a-z_]+)?)?:\s*(pass|\.\.\.)$'
    - inside:
        has:
          field: body
          has:
            stopBy: end
            kind: call
            has: {field: function, regex: '(^|\.)(save|commit|insert|charge|refund|transfer|upload|publish|persist|send_e?mail)(_[a-z_]+)?$'}
            not: {regex: '^sys\.path'}
    - not: {precedes: {kind: comment}}
metadata:
  class: error-handling
  tests: skip
  words: ['except:', 'except Exception', 'except BaseException']
  bad:
    - |
      try:
          order.save()
      except Exception:
          pass
  good:
    - |
      try:
          order.save()
      except Exception:
          log.exception("cannot save the order")
    - |
      try:
          cache.save()
      except Exception:
          pass  # The next run rebuilds it.
      try:
          connection.close()
      except Exception:
          pass
