id: cpp-mismatched-delete
language: cpp
severity: error
message: Memory is released in a way that does not match its allocation
note: >-
  `new[]` needs `delete[]`, `new` needs `delete`, and `malloc` needs `free`. Any other pairing skips
  destructors or corrupts the heap. Use the matching form, or `std::vector` or `std::make_unique`.
utils:
  new-array: {kind: new_expression, has: {kind: new_declarator}}
  sets:
    any:
      - {kind: assignment_expression, has: {field: left, pattern: $P}}
      - {kind: init_declarator, has: {field: declarator, any: [{pattern: $P}, {has: {pattern: $P}}]}}
  sets-array: {matches: sets, has: {matches: new-array}}
  sets-object: {matches: sets, has: {kind: new_expression, not: {matches: new-array}}}
rule:
  any:
    - kind: delete_expression
      all:
        - not: {regex: '^delete *\['}
        - has: {pattern: $P, nthChild: 1}
        - inside:
            stopBy: {kind: function_definition}
            kind: function_definition
            has: {stopBy: end, any: [{matches: sets-array}, {matches: sets, regex: '(?-u)[ ()][mc]alloc\('}]}
            not: {has: {stopBy: end, matches: sets-object}}
    - kind: call_expression
      all:
        - regex: '^(std::)?free\('
        - has: {field: arguments, has: {pattern: $P, nthChild: 1}}
        - inside:
            stopBy: {kind: function_definition}
            kind: function_definition
            has: {stopBy: end, matches: sets, has: {kind: new_expression, not: {has: {field: placement, kind: argument_list}}}}
            not: {regex: alloc\(}
    - kind: declaration
      all:
        - has: {field: type, regex: '^std::(unique|shared)_ptr<[^\[,]*>$'}
        - has: {has: {field: value, has: {matches: new-array}, not: {has: {nthChild: 2}}}}
metadata:
  class: memory-safety
  words: ['new ', alloc(]
  bad:
    - |
      void fill(int size) { char *buffer = new char[size]; use(buffer); delete buffer; }
    - |
      void fill() { auto item = new Item(); use(item); free(item); }
    - |
      void fill(int size) { std::unique_ptr<char> buffer(new char[size]); }
  good:
    - |
      void fill(int size) {
        char *buffer = new char[size];
        Item *item = new Item(size);
        std::unique_ptr<char[]> owned(new char[size]);
        std::shared_ptr<char> shared(new char[size], std::default_delete<char[]>());
        delete[] buffer;
        delete item;
      }
