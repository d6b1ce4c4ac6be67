id: bash-output-truncates-input
language: bash
severity: error
message: The file is emptied before the command reads it
note: >-
  The shell opens the file after `>` and empties it first, so its contents are lost. Write to
  another file and move that over it, or use the command's own option, such as `sed -i` or `sort -o`.
utils:
  reads:
    kind: command
    all:
      - has: {field: name, regex: '^(cat|sed|awk|[ef]?grep|sort|uniq|cut|head|tail|jq|yq|tac|iconv)$'}
      - has: {nthChild: {position: 1, reverse: true}, pattern: $FILE}
rule:
  kind: redirected_statement
  all:
    - has:
        kind: file_redirect
        regex: '^>[^>&]'
        has: {field: destination, pattern: $FILE, not: {regex: /dev/}}
    - any:
        - has: {matches: reads}
        - has: {kind: pipeline, has: {nthChild: 1, matches: reads}}
        - has: {kind: file_redirect, regex: '^<[^<&]', has: {field: destination, pattern: $FILE}}
metadata:
  class: data-integrity
  words: ['>']
  bad:
    - |
      jq '.version = "2"' package.json > package.json
    - |
      grep -v old "$list" | sort > "$list"
    - |
      tr -d '\r' < notes.txt > notes.txt
  good:
    - |
      jq '.version = "2"' package.json > package.tmp && mv package.tmp package.json
      echo "$name" > "$name"
