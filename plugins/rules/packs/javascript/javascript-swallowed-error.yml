id: javascript-swallowed-error
language: javascript
severity: warning
message: A failed write is ignored, whatever the error
note: >-
  The program carries on as if the data were saved or sent, and nothing records that it was not.
  Log the error or pass it on, or say in a comment why it does not matter.
utils:
  write:
    kind: call_expression
    has: {field: function, regex: '(^|\.)(save|commit|insert|upsert|charge|refund|transfer|upload|persist|send(Em|M)ail)([A-Z][A-Za-z]*)?$'}
rule:
  kind: catch_clause
  all:
    - has: {field: body, regex: '^\{\s*\}$'}
    - inside: {has: {field: body, has: {stopBy: end, kind: await_expression, has: {matches: write}}}}
metadata:
  class: error-handling
  tests: skip
  words: [catch]
  bad:
    - |
      try {
        await order.save();
      } catch (error) {}
  good:
    - |
      try {
        await order.save();
      } catch (error) {
        log.error('cannot save the order', error);
      }
    - |
      try { await draft.save(); } catch { /* The next keystroke tries again. */ }
      try { await socket.close(); } catch {}
