id: jsx-click-without-keyboard
language: jsx
severity: warning
message: This control works only with a mouse
note: >-
  A `div` or `span` takes no focus and is not announced as a control, so people who use a keyboard
  or a screen reader cannot press it. Use a `button`.
rule:
  kind: jsx_opening_element
  all:
    - has: {field: name, regex: ^(div|span)$}
    - has: {kind: jsx_attribute, regex: ^onClick=, not: {regex: 'stopPropagation|preventDefault'}}
    - not: {has: {any: [{kind: jsx_expression}, {kind: jsx_attribute, regex: '^(role|tabIndex|onKey|aria-hidden)'}]}}
    # With a label of its own it is a button. A backdrop or a wrapper has none.
    - inside: {has: {kind: jsx_text, regex: '[A-Za-z]'}, not: {has: {kind: jsx_element}}}
metadata:
  class: accessibility
  tests: skip
  words: [onClick=]
  bad:
    - |
      const control = <div onClick={save}>Save</div>;
  good:
    - |
      const control = <button onClick={save}>Save</button>;
    - |
      const backdrop = <div onClick={close}><Dialog /></div>;
      const control = <div role="button" tabIndex={0} onClick={save} onKeyDown={press}>Save</div>;
