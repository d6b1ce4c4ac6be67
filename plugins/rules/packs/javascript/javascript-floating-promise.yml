id: javascript-floating-promise
language: javascript
severity: warning
message: This async call is not awaited
note: >-
  The function goes on, and may return, before the work is done, and a failure becomes an unhandled
  rejection. Add `await`, or write `void` in front if it is meant to run in the background.
utils:
  function:
    any: [{kind: arrow_function}, {kind: function_expression}, {kind: function_declaration}, {kind: method_definition}]
rule:
  kind: call_expression
  all:
    - has: {field: function, kind: identifier, pattern: $NAME}
    # In a `try`, `javascript-rejection-escapes-try` says more.
    - inside: {kind: expression_statement, not: {inside: {inside: {kind: try_statement}}}}
    # Code that is not async could not have waited.
    - inside: {stopBy: {matches: function}, matches: function, has: {regex: ^async$}}
    - inside:
        stopBy: end
        kind: program
        has:
          stopBy: {not: {kind: export_statement}}
          kind: function_declaration
          has: {field: name, pattern: $NAME}
          # One that catches its own errors is made for the background.
          all: [{regex: ^async}, {regex: await}, {not: {regex: catch}}]
    - not: {inside: {follows: {kind: comment}}}
metadata:
  class: async-misuse
  tests: skip
  searches: file
  words: [async function]
  bad:
    - |
      async function save(order) { await db.put(order); }
      async function checkout(order) {
        save(order);
        return receipt(order);
      }
  good:
    - |
      async function save(order) { await db.put(order); }
      async function checkout(order) {
        await save(order);
        return receipt(order);
      }
    - |
      async function main() { await serve(); }
      async function restart() { void main(); }
      main();
