id: python-changed-while-iterated
language: python
severity: error
message: The loop removes items from what it is walking
note: >-
  A list then skips the item after each one that is removed, and a dict or set raises
  `RuntimeError`. Loop over a copy, such as `list(items)`, or build a new collection.
rule:
  all:
    - any:
        - pattern: $ITEMS.remove($ITEM)
        - pattern: $ITEMS.pop($ITEM)
        - pattern: del $ITEMS[$ITEM]
    - inside:
        stopBy: {any: [{kind: for_statement}, {kind: function_definition}]}
        kind: for_statement
        all:
          - any:
              - has: {field: left, pattern: $ITEM}
              - has: {field: left, kind: pattern_list, has: {nthChild: 1, pattern: $ITEM}}
          - has: {field: right, any: [{pattern: $ITEMS}, {pattern: $ITEMS.items()}, {pattern: $ITEMS.keys()}]}
          # Leaving at once is safe.
          - not: {has: {stopBy: end, any: [{kind: break_statement}, {kind: return_statement}, {kind: raise_statement}]}}
metadata:
  class: logic-error
  tests: skip
  searches: file
  words: ['.remove(', '.pop(', 'del ']
  bad:
    - |
      for job in jobs:
          if job.done:
              jobs.remove(job)
    - |
      for key, session in self.sessions.items():
          if session.expired:
              del self.sessions[key]
  good:
    - |
      for job in list(jobs):
          if job.done:
              jobs.remove(job)
    - |
      for job in jobs:
          if job.id == wanted:
              jobs.remove(job)
              break
