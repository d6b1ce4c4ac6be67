id: javascript-async-foreach
language: javascript
severity: error
message: '`forEach` does not wait for an async callback'
note: >-
  `forEach` drops the promises, so the code after it runs before the work is done and a failure
  becomes an unhandled rejection. Use `for...of` with `await`, or
  `await Promise.all(items.map(...))`.
utils:
  function:
    any:
      - kind: arrow_function
      - kind: function_expression
      - kind: function_declaration
      - kind: method_definition
rule:
  kind: property_identifier
  all:
    - regex: ^forEach$
    - inside:
        kind: member_expression
        inside:
          kind: call_expression
          field: function
          has:
            field: arguments
            has:
              nthChild: 1
              matches: function
              regex: '^async[ (|]'
              # A callback that catches everything, started from code that could not wait for it,
              # is background work by design.
              not:
                all:
                  - has:
                      field: body
                      has: {kind: try_statement, has: {kind: catch_clause}}
                  - not:
                      inside:
                        stopBy: {matches: function}
                        matches: function
                        has: {regex: ^async$}
metadata:
  class: async-misuse
  words: ['forEach(async', 'forEach( ', "forEach(\n"]
  bad:
    - |
      hooks.forEach(async (hook) => { await hook(); });
    - |
      async function saveAll(rows) {
        rows?.forEach(async function (row) {
          try { await save(row); } catch (error) { report(error); }
        });
      }
  good:
    - |
      await Promise.all(hooks.map(async (hook) => { await hook(); }));
    - |
      hooks.forEach((hook) => { queue.push(async () => { await hook(); }); });
      hooks.forEach(asyncHook => pending.push(asyncHook()));
    - |
      function notify(listeners) {
        listeners.forEach(async (listener) => {
          try { await listener(); } catch (error) { report(error); }
        });
      }
