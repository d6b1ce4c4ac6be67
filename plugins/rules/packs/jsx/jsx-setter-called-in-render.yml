id: jsx-setter-called-in-render
language: jsx
severity: error
message: The state is set while rendering, not on the event
note: >-
  The braces hold a call, so it runs on every render and starts another, and the event gets no
  handler. Pass a function, as in `onClick={() => setOpen(true)}`.
rule:
  kind: jsx_attribute
  all:
    - regex: '^on[A-Z][A-Za-z]*=\{\s*set[A-Z]'
    - has: {kind: jsx_expression, has: {kind: call_expression, has: {field: function, kind: identifier, pattern: $SETTER}}}
    # Any other `setField('name')` may return a handler.
    - inside:
        stopBy: end
        kind: statement_block
        has:
          has:
            all:
              - has: {field: name, kind: array_pattern, has: {pattern: $SETTER}}
              - has: {field: value, regex: '^(React\.)?useState'}
metadata:
  class: ui-state
  searches: file
  words: [useState]
  bad:
    - |
      function Menu() {
        const [open, setOpen] = useState(false);
        return <button onClick={setOpen(true)}>Open</button>;
      }
  good:
    - |
      function Menu() {
        const [open, setOpen] = useState(false);
        return <button onClick={() => setOpen(true)} onBlur={setField('menu')}>Open</button>;
      }
