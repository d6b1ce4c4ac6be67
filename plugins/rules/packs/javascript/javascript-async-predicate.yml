id: javascript-async-predicate
language: javascript
severity: error
message: An async predicate is true for every element
note: >-
  An async callback returns a promise, and the array method takes any promise for true.
  Await the answers first with `Promise.all(items.map(...))`, then test those.
utils:
  stream:
    any:
      - any: [{kind: identifier}, {kind: member_expression}]
        regex: '([Ss]tream|[Rr]eadable|[Ii]terator|[Aa]syncIterable|\bstd(in|out|err))$'
      - {kind: new_expression, has: {field: constructor, regex: '(Readable|Duplex|Transform|PassThrough|Stream)$'}}
      - {kind: parenthesized_expression, has: {matches: stream}}
      - kind: call_expression
        has:
          field: function
          any:
            - regex: '(Readable|Duplex|Stream|AsyncIterator|AsyncIterable)\.(from[A-Za-z]*|of|wrap)$|([Ss]tream|[Aa]syncIterator\]?|\.toAsync|\.pipe|\.compose)$'
            - all:
                - has: {field: property, regex: '^(map|filter|flatMap|drop|take|on|setEncoding)$'}
                - has: {field: object, matches: stream}
  sets-stream:
    any: [{kind: lexical_declaration}, {kind: variable_declaration}]
    has:
      all:
        - has: {field: name, pattern: $SOURCE}
        - has: {field: value, matches: stream}
  code: {not: {kind: comment}}
  # One of the last 8 statements sets the variable to a stream.
  set-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-7}]}]}}
  set-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-6}]}]}}
  set-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-5}]}]}}
  set-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-4}]}]}}
  set-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-3}]}]}}
  set-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-2}]}]}}
  set-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-stream}, {matches: set-above-1}]}]}}
  set-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: sets-stream}]}}
rule:
  kind: property_identifier
  all:
    - regex: ^(filter|some|every|find|findIndex|findLast|findLastIndex)$
    - inside:
        kind: member_expression
        inside:
          kind: call_expression
          field: function
          has:
            field: arguments
            has:
              nthChild: 1
              any: [{kind: arrow_function}, {kind: function_expression}]
              regex: '^async[ (]'
          # Streams and promise libraries have methods of these names that do wait.
          not:
            inside:
              stopBy: {not: {any: [{kind: member_expression}, {kind: call_expression}]}}
              any:
                - kind: await_expression
                - {kind: for_in_statement, regex: ^for await}
                - has: {field: property, regex: ^(then|pipe|compose|drop|take|toArray)$}
                - {kind: arguments, inside: {has: {field: function, regex: '(^|\.)pipeline$'}}}
    - not:
        inside:
          has:
            field: object
            any:
              - matches: stream
              - {kind: identifier, pattern: $SOURCE, inside: {stopBy: end, matches: set-above}}
metadata:
  class: async-misuse
  words: [async]
  bad:
    - |
      const present = paths.filter(async (path) => await exists(path));
    - |
      if (users.some(async user => isAdmin(user))) allow();
    - |
      const open = streams.filter(async (stream) => isOpen(stream));
    - |
      const names = Object.keys(stream).map(trim).filter(async (name) => exists(name));
  good:
    - |
      const found = await Promise.all(paths.map(async (path) => exists(path)));
      const present = paths.filter((path, index) => found[index]);
    - |
      const rows = await stream.filter(async (row) => isValid(row)).toArray();
    - |
      const valid = Readable.from(xs).filter(async x => isValid(x));
      const any = fs.createReadStream(path).map(parse).some(async (row) => isValid(row));
      const first = AsyncIterator.from(rows).find(async (row) => isValid(row));
      pipeline(request.filter(async (chunk) => isValid(chunk)), response, done);
    - |
      const rows = Readable.from(xs);
      const valid = rows.filter(async (row) => isValid(row));
