id: python-coroutine-not-awaited
language: python
severity: error
message: This coroutine is never awaited, so it never runs
note: >-
  Calling an `async def` only makes a coroutine object, which does nothing and is always true.
  Put `await` in front of the call, or hand it to `asyncio.create_task`.
utils:
  # A decorator may make it synchronous, and a decorated function is another kind of node.
  defines-it:
    has: {kind: function_definition, has: {field: name, pattern: $NAME}, regex: ^async}
rule:
  kind: call
  all:
    - has: {field: function, any: [{kind: identifier}, {has: {field: object, kind: identifier, regex: ^(self|asyncio)$}}]}
    - inside:
        stopBy: {not: {kind: not_operator}}
        any: [{kind: expression_statement}, {kind: if_statement}, {kind: elif_clause}, {kind: while_statement}]
    - any:
        - has: {field: function, kind: attribute, regex: '^asyncio\.(sleep|wait|wait_for)$'}
        - all:
            - has:
                field: function
                kind: attribute
                all: [{has: {field: object, regex: ^self$}}, {has: {field: attribute, pattern: $NAME}}]
            - inside:
                stopBy: {kind: class_definition}
                kind: class_definition
                has: {field: body, matches: defines-it}
                # A decorator or a metaclass may make a synchronous twin of each method.
                not: {any: [{has: {field: superclasses, regex: metaclass}}, {inside: {kind: decorated_definition, regex: '^@[a-z_.]*sync'}}]}
        - all:
            - has: {field: function, kind: identifier, pattern: $NAME}
            - inside: {stopBy: end, kind: module, matches: defines-it}
            # A parameter or an inner function may hide the name.
            - not:
                inside:
                  stopBy: end
                  kind: function_definition
                  any:
                    - has: {field: parameters, has: {stopBy: end, kind: identifier, pattern: $NAME}}
                    - has:
                        field: body
                        has:
                          stopBy: end
                          any:
                            - {kind: function_definition, has: {field: name, pattern: $NAME}}
                            - {kind: assignment, has: {field: left, pattern: $NAME}}
                            - {kind: dotted_name, has: {pattern: $NAME}}
    - not: {inside: {stopBy: {kind: function_definition}, kind: with_statement, has: {kind: with_clause, regex: '[Rr]aises|[Ww]arns'}}}
metadata:
  class: async-misuse
  searches: file
  words: ['async def']
  bad:
    - |
      async def save(order):
          await db.put(order)

      async def checkout(order):
          save(order)
    - |
      class Gate:
          async def is_allowed(self, user): ...

          async def enter(self, user):
              if not self.is_allowed(user):
                  raise Forbidden()
    - |
      async def poll():
          asyncio.sleep(1)
  good:
    - |
      async def save(order):
          await db.put(order)

      async def checkout(order):
          await save(order)
    - |
      async def save(order): ...

      @background
      async def notify(order): ...

      def checkout(order, store):
          asyncio.run(save(order))
          store.save(order)
          notify(order)
          return save(order)

      def retry(save):
          save()
