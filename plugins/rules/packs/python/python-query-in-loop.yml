id: python-query-in-loop
language: python
severity: warning
message: A query is made for each item
note: >-
  Each turn of the loop waits for the database, so the time grows with the number of items. Fetch
  them all before the loop, with `IN`, a join, `in_bulk` or `prefetch_related`.
utils:
  query:
    kind: call
    any:
      - has: {field: function, regex: '^[A-Z][A-Za-z]*\.(objects\.get|query\.(get|filter_by))$'}
      - all:
          - has: {field: function, regex: '\.(execute|fetchrow|fetchval)$'}
          - has: {field: arguments, regex: '(?is-u:^\(\s*["'']+\s*select\s)(?s:.)*(?i-u:\swhere\s+[a-z_.]*id *= *[?%$:])'}
rule:
  all:
    - matches: query
    - inside:
        stopBy: {any: [{kind: function_definition}, {kind: for_statement}]}
        kind: for_statement
        field: body
        all:
          - has: {field: left, kind: identifier, pattern: $ITEM}
          # A list that is written out is short.
          - has: {field: right, not: {any: [{kind: list}, {kind: tuple}, {regex: '^[A-Z_]+$'}]}}
    - has: {field: arguments, has: {stopBy: end, kind: identifier, pattern: $ITEM}}
metadata:
  class: n-plus-one
  tests: skip
  scripts: skip
  words: ['.objects.get(', .query., '.execute(', .fetchrow, .fetchval]
  bad:
    - |
      for order in orders:
          user = User.objects.get(id=order.user_id)
    - |
      for order in orders:
          rows = db.execute("SELECT * FROM items WHERE order_id = ?", (order.id,))
  good:
    - |
      users = User.objects.in_bulk(order.user_id for order in orders)
      for order in orders:
          user = users[order.user_id]
    - |
      for row in db.execute("SELECT * FROM items WHERE order_id = ?", (row,)):
          db.execute("UPDATE items SET seen = 1 WHERE id = ?", (row.id,))
      for attempt in range(3):
          user = User.objects.get(id=user_id)
