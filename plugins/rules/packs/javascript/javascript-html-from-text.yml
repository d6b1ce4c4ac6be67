id: javascript-html-from-text
language: javascript
# The name of a value is only a hint that an outsider wrote it.
severity: warning
message: Text is pasted into HTML without escaping
note: >-
  If the value holds markup, the page runs its script. Set `textContent` on an element, or escape
  the value first.
utils:
  text:
    any: [{kind: identifier}, {kind: member_expression}]
    regex: '(^|\.)((user|first|last|full|display|file)?[Nn]ame|title|comment|bio|email|query|term|description|(user)?[Ii]nput|text|value)$'
rule:
  any: [{kind: assignment_expression}, {kind: augmented_assignment_expression}]
  all:
    - has: {field: left, has: {field: property, regex: ^(inner|outer)HTML$}}
    - has:
        field: right
        regex: '<[a-z/]'
        any:
          - {kind: template_string, has: {kind: template_substitution, has: {matches: text}}}
          - {kind: binary_expression, has: {any: [{matches: text}, {kind: binary_expression, has: {matches: text}}]}}
    # It may have been escaped above, and `javascript-xss` speaks for the address.
    - not:
        inside:
          stopBy: {kind: statement_block}
          any: [{kind: statement_block}, {kind: program}]
          regex: '[Ee]scape|[Ss]anitize|location\.|[Pp]arams'
metadata:
  class: xss
  tests: skip
  searches: file
  words: [innerHTML, outerHTML]
  bad:
    - |
      row.innerHTML = `<td>${user.name}</td>`;
  good:
    - |
      cell.textContent = user.name;
    - |
      row.innerHTML = `<td>${escapeHtml(user.name)}</td>`;
    - |
      badge.innerHTML = `<b>${count}</b>` + icon;
