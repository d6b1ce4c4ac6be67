id: cpp-container-changed-in-loop
language: cpp
severity: error
message: The loop goes on with an iterator that this call invalidates
note: >-
  Erasing an element, or growing a vector, invalidates the loop's iterator, and the next step reads
  freed memory. Use `std::erase_if`, write `it = items.erase(it)` in place of the loop's own step,
  or make the changes after the loop.
utils:
  loop: {any: [{kind: for_range_loop}, {kind: for_statement}, {kind: lambda_expression}]}
rule:
  kind: expression_statement
  all:
    - has:
        kind: call_expression
        has:
          field: function
          regex: '[.>](erase|push_back|emplace_back)$'
          has: {field: argument, pattern: $ITEMS}
    - inside:
        stopBy: {matches: loop}
        any:
          - {kind: for_range_loop, has: {field: right, pattern: $ITEMS}}
          - kind: for_statement
            all:
              - has: {field: initializer, regex: 'begin\('}
              - has: {field: update, kind: update_expression, has: {field: argument, pattern: $IT}}
              - has: {field: body, has: {stopBy: end, kind: expression_statement, has: {pattern: $ITEMS.erase($IT)}}}
              - not: {has: {field: body, has: {stopBy: end, kind: assignment_expression, has: {field: left, pattern: $IT}}}}
        # A loop that can stop may do so straight after the change.
        not: {has: {field: body, regex: '(?-u)\b(break|return|co_return|goto|throw)\b'}}
metadata:
  class: memory-safety
  words: [erase(, _back(]
  bad:
    - |
      void prune() {
        for (auto &[id, session] : sessions) {
          if (session.expired()) sessions.erase(id);
        }
      }
    - |
      void prune() {
        for (auto it = jobs.begin(); it != jobs.end(); ++it) {
          if (it->done) jobs.erase(it);
        }
      }
  good:
    - |
      void prune() {
        for (auto it = jobs.begin(); it != jobs.end();) {
          if (it->done) it = jobs.erase(it); else ++it;
        }
        for (auto it = jobs.begin(); it != jobs.end(); ++it) {
          if (it->id == id) { jobs.erase(it); break; }
        }
        for (int id = first; id < last; ++id) sessions.erase(id);
        for (auto id : expired) sessions.erase(id);
      }
