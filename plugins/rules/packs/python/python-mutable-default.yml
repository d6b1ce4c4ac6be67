id: python-mutable-default
language: python
severity: error
message: A default argument is changed, so calls share the change
note: >-
  Python builds a default value once, when it defines the function, so what one call adds is
  still there in the next. Default to `None` and create the list, dict or set in the body.
rule:
  all:
    - any: [{kind: default_parameter}, {kind: typed_default_parameter}]
    - has:
        field: value
        any:
          # `count=[0]` is an old way to keep a counter between calls.
          - {kind: list, not: {regex: '^\[0\]$'}}
          - kind: dictionary
          - kind: set
          - {kind: call, regex: '^(list|dict|set)\(\)$'}
    # A private or cache-like name says that the sharing is meant.
    - has: {field: name, pattern: $NAME, not: {regex: '^_|cache|memo$'}}
    - inside:
        inside:
          kind: function_definition
          # An inner function gets a fresh default each time the outer one runs.
          not: {inside: {kind: function_definition, stopBy: end}}
          has:
            field: body
            has:
              stopBy: {kind: function_definition}
              any:
                - kind: attribute
                  all:
                    - has: {field: object, pattern: $NAME}
                    - has: {field: attribute, regex: '^(append|extend|insert|add|update|setdefault)$'}
                    - inside: {kind: call, field: function}
                - kind: subscript
                  has: {field: value, pattern: $NAME}
                  inside: {field: left, any: [{kind: assignment}, {kind: augmented_assignment}]}
                - kind: augmented_assignment
                  has: {field: left, pattern: $NAME}
            not:
              has:
                stopBy: end
                kind: assignment
                has: {field: left, pattern: $NAME}
metadata:
  class: shared-mutable-state
  words: ['=[', '= [', '={', '= {', 'list()', 'dict()', 'set()']
  bad:
    - |
      def add(item, items=[]):
          items.append(item)
          return items
    - |
      def send(token, headers: dict = {}):
          if token:
              headers["X-Session"] = token
  good:
    - |
      def add(item, items=None):
          items = [] if items is None else items
          items.append(item)
    - |
      def add(item, items=[]):
          items = list(items)
          items.append(item)
    - |
      def send(out, headers={}):
          out.update(headers)
          out["host"] = headers["host"]
    - |
      def square(n, cache={}):
          cache[n] = n * n
    - |
      def unique(paths):
          def is_new(path, seen=set()):
              return not (path in seen or seen.add(path))
          return filter(is_new, paths)
