id: javascript-rejection-escapes-try
language: javascript
severity: warning
message: The `catch` cannot see this call fail
note: >-
  Without `await`, the promise is rejected after the `try` block has ended, so the handler never
  runs. Put `await` in front of the call.
rule:
  kind: call_expression
  all:
    - has: {field: function, kind: identifier, pattern: $NAME}
    - inside:
        any: [{kind: expression_statement}, {kind: return_statement}]
        inside:
          kind: statement_block
          inside: {kind: try_statement, has: {kind: catch_clause}}
          # The `try` may be there for something else that is awaited.
          not: {regex: await}
    - inside:
        stopBy: end
        kind: program
        has:
          stopBy: {not: {kind: export_statement}}
          kind: function_declaration
          has: {field: name, pattern: $NAME}
          regex: ^async
          not: {regex: catch}
    # A call in the arguments, or another statement, may throw at once.
    - not: {has: {field: arguments, regex: '^\([^(]*\('}}
    - inside: {nthChild: {position: 1, ofRule: {not: {kind: comment}}}}
metadata:
  class: async-misuse
  searches: file
  words: [async function]
  bad:
    - |
      async function save(order) { await db.put(order); }
      async function checkout(order) {
        try {
          return save(order);
        } catch (error) {
          return refund(order);
        }
      }
  good:
    - |
      async function save(order) { await db.put(order); }
      async function checkout(order) {
        try {
          return await save(order);
        } catch (error) {
          return refund(order);
        }
      }
    - |
      async function save(order) { await db.put(order); }
      function receive(text) {
        try { return save(JSON.parse(text)); } catch { return null; }
      }
