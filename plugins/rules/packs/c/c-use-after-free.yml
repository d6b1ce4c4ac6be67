id: c-use-after-free
language: c
severity: error
message: The next statement uses the memory that is freed here
note: >-
  Freed memory can be reused at once, so reading it gives garbage and writing or freeing it again
  corrupts the heap. Take what you need first, such as the list's `next` pointer, and free it last.
utils:
  reads:
    any:
      - {kind: field_expression, has: {field: argument, pattern: $P}}
      - {kind: subscript_expression, has: {field: argument, pattern: $P}}
      - {kind: call_expression, regex: ^free\(, has: {field: arguments, has: {pattern: $P}}}
  sets:
    any:
      - {kind: assignment_expression, has: {field: left, pattern: $P}, not: {has: {field: right, any: [{matches: reads}, {has: {stopBy: end, matches: reads}}]}}}
      - {kind: pointer_expression, regex: ^&, has: {pattern: $P}}
  steps: {kind: for_statement, has: {field: update, has: {field: right, matches: reads}}}
rule:
  kind: expression_statement
  all:
    - regex: '^free ?\([^(+]*$'
    - has: {has: {field: arguments, has: {pattern: $P}}}
    - any:
        - precedes:
            any:
              - {kind: return_statement, has: {pattern: $P}}
              - any: [{kind: expression_statement}, {kind: return_statement}, {kind: declaration}]
                has: {stopBy: end, matches: reads}
                not: {any: [{regex: sizeof}, {has: {stopBy: end, matches: sets}}]}
        # The last statement of `for (...; ...; p = p->next)`.
        - not: {precedes: {regex: '^[^}]'}}
          inside:
            any: [{matches: steps}, {kind: compound_statement, inside: {matches: steps}}]
metadata:
  class: memory-safety
  words: [free(, free (]
  bad:
    - |
      void drop(struct user *user) {
        free(user);
        free(user->name);
      }
    - |
      void clear(struct node *head) {
        for (struct node *node = head; node; node = node->next) {
          free(node);
        }
      }
    - |
      void clear(struct node *node) {
        while (node) {
          free(node);
          node = node->next;
        }
      }
  good:
    - |
      void renew(struct user *user, struct node *node, struct node *next) {
        free(user->name);
        free(user);
        user = malloc(sizeof user[0]);
        free(pop());
        free(pop());
        for (; node; node = next) {
          next = node->next;
          free(node);
        }
      }
