id: javascript-async-predicate
language: javascript
severity: error
message: An async predicate is true for every element
note: >-
  An async callback returns a promise, and the array method takes any promise for true.
  Await the answers first with `Promise.all(items.map(...))`, then test those.
rule:
  kind: property_identifier
  all:
    - regex: ^(filter|some|every|find|findIndex|findLast|findLastIndex)$
    - inside:
        kind: member_expression
        inside:
          kind: call_expression
          field: function
          has:
            field: arguments
            has:
              nthChild: 1
              any: [{kind: arrow_function}, {kind: function_expression}]
              regex: '^async[ (]'
          # Streams and promise libraries have methods of these names that do wait.
          not:
            inside:
              stopBy: {not: {any: [{kind: member_expression}, {kind: call_expression}]}}
              any:
                - kind: await_expression
                - {kind: for_in_statement, regex: ^for await}
                - has: {field: property, regex: ^(then|pipe|toArray)$}
metadata:
  class: async-misuse
  bad:
    - |
      const present = paths.filter(async (path) => await exists(path));
    - |
      if (users.some(async user => isAdmin(user))) allow();
  good:
    - |
      const found = await Promise.all(paths.map(async (path) => exists(path)));
      const present = paths.filter((path, index) => found[index]);
    - |
      const rows = await stream.filter(async (row) => isValid(row)).toArray();
