id: javascript-query-in-loop
language: javascript
severity: warning
message: A query is made for each item
note: >-
  Each turn of the loop waits for the database, so the time grows with the number of items. Fetch
  them all before the loop, with `IN`, a join or `findMany`.
rule:
  kind: call_expression
  all:
    - any:
        - has: {field: function, regex: '\.(findUnique|findUniqueOrThrow|findById|findByPk)$'}
        - all:
            - has: {field: function, regex: '\.(query|execute|get)$'}
            - has: {field: arguments, regex: '(?i-u:^\(\s*["''`]\s*select\s)(?s:.)*(?i-u:\swhere\s+[a-z_.]*id *= *[?$:])'}
    - inside: {kind: await_expression}
    - inside:
        stopBy: {any: [{kind: for_in_statement}, {kind: arrow_function}, {kind: function_declaration}, {kind: function_expression}]}
        kind: for_in_statement
        field: body
        all:
          - has: {field: left, kind: identifier, pattern: $ITEM}
          # A list that is written out is short.
          - has: {field: right, not: {any: [{kind: array}, {regex: '^[A-Z_]+$'}]}}
    - has: {field: arguments, has: {stopBy: end, pattern: $ITEM}}
metadata:
  class: n-plus-one
  tests: skip
  scripts: skip
  words: [findUnique, findBy, SELECT, 'select ']
  bad:
    - |
      for (const order of orders) {
        order.user = await prisma.user.findUnique({ where: { id: order.userId } });
      }
    - |
      for (const id of ids) rows.push(await db.query('SELECT * FROM users WHERE id = $1', [id]));
  good:
    - |
      const users = await prisma.user.findMany({ where: { id: { in: userIds } } });
    - |
      for (const delay of delays) {
        await sleep(delay);
        job = await Job.findById(id);
      }
