id: python-file-not-closed
language: python
severity: warning
message: This file is never closed
note: >-
  What was written may stay in the buffer, and the handle stays open until the object is collected.
  Use `with open(...) as file:`.
rule:
  kind: assignment
  all:
    - has: {field: right, kind: call, has: {field: function, regex: ^open$}}
    - has: {field: left, kind: identifier, pattern: $FILE}
    - inside:
        stopBy: {kind: function_definition}
        kind: function_definition
        # Any use but reading and writing may close it, or hand it to something that does.
        not:
          has:
            stopBy: end
            kind: identifier
            pattern: $FILE
            not:
              any:
                - inside: {kind: assignment, field: left}
                - inside: {kind: attribute, regex: '\.(read|readline|readlines|write|writelines)$'}
                - inside: {kind: for_statement, field: right}
                - inside: {kind: argument_list, inside: {regex: '^(json|pickle|yaml)\.[a-z_]*(load|dump)\('}}
        has: {stopBy: end, kind: identifier, pattern: $FILE, not: {inside: {kind: assignment, field: left}}}
metadata:
  class: resource-leak
  tests: skip
  searches: file
  words: ['= open(', '=open(']
  bad:
    - |
      def save(path, text):
          file = open(path, "w")
          file.write(text)
  good:
    - |
      def save(path, text):
          with open(path, "w") as file:
              file.write(text)
    - |
      def save(path, text):
          file = open(path, "w")
          file.write(text)
          file.close()

      def start(path):
          file = open(path, "w")
          file.write(HEADER)
          return file
