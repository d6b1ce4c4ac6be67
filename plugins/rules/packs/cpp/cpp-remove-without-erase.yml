id: cpp-remove-without-erase
language: cpp
severity: error
message: The container keeps its size, because the new end is dropped
note: >-
  `std::remove`, `remove_if` and `unique` only move the kept elements to the front, and leave stale
  ones behind them. Write `items.erase(std::remove(...), items.end())`, or use `std::erase_if`.
utils:
  compacts:
    kind: call_expression
    all:
      - has: {field: function, regex: '^std::(remove(_if)?|unique)$'}
      - has: {field: arguments, has: {nthChild: 2, regex: 'end\('}}
rule:
  any:
    - {kind: expression_statement, has: {matches: compacts}}
    # With one argument, `erase` takes out a single element.
    - kind: call_expression
      all:
        - has: {field: function, regex: '[.>]erase$'}
        - has: {field: arguments, has: {matches: compacts}, not: {has: {nthChild: 2}}}
metadata:
  class: api-misuse
  words: ['std::remove(', 'std::remove_if', 'std::unique(']
  bad:
    - |
      void drop(int id) { std::remove(ids.begin(), ids.end(), id); }
    - |
      void prune() { jobs.erase(std::remove_if(jobs.begin(), jobs.end(), done)); }
  good:
    - |
      void drop(int id) {
        ids.erase(std::remove(ids.begin(), ids.end(), id), ids.end());
        std::remove(path);
      }
