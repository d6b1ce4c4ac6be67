id: c-self-comparison
language: c
severity: error
message: Both sides are the same
note: >-
  A value that is compared with itself always gives the same answer, and a repeated condition adds
  nothing. One side was probably meant to be something else, such as the other object's field.
rule:
  any:
    - kind: binary_expression
      all:
        - has: {field: operator, regex: '^(==|!=|<=?|>=?|&&|\|\|)$'}
        - has: {field: left, pattern: $SAME}
        - has: {field: right, pattern: $SAME}
        # A call or `++` can give another value each time.
        - not: {regex: '(?-u)\+\+|--|[\w>] ?\('}
        # `x != x` tests for NaN, and so may `x == x` among floats.
        - not: {regex: '(?-u)^\w+ *!= *\w+$|^[0-9]+ *== *[0-9]+$'}
        - not: {regex: '[=!]=', inside: {stopBy: end, kind: function_definition, regex: '(?-u)double|float|NaN|NAN|(is|_|\b)nan'}}
    - kind: call_expression
      all:
        - has: {field: function, regex: '^(std::)?(memcmp|strn?(case)?cmp)$'}
        - has: {field: arguments, all: [{has: {nthChild: 1, pattern: $SAME}}, {has: {nthChild: 2, pattern: $SAME}}]}
metadata:
  class: logic-error
  tests: skip
  bad:
    - |
      int same(struct point *a, struct point *b) { return a->x == b->x && a->y == a->y; }
    - |
      int order(struct user *a, struct user *b) { return strcmp(a->name, a->name); }
    - |
      int outside(int x, int y) { return x < 0 || x < 0; }
  good:
    - |
      int same(struct point *a, struct point *b) { return a->x == b->x && a->y == b->y; }
      int undefined(double x) { return x != x; }
      int defined(struct point *p) { double x = p->x; return x == x; }
      int two(char *p) { return *p++ && *p++ && (skip(p) || skip(p)); }
