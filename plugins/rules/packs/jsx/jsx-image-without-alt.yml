id: jsx-image-without-alt
language: jsx
severity: warning
message: This image has no `alt` text
note: >-
  A screen reader reads out the file's name instead. Describe the image in `alt`, or write
  `alt=""` if it is only decoration.
rule:
  any: [{kind: jsx_self_closing_element}, {kind: jsx_opening_element}]
  all:
    - has: {field: name, regex: ^img$}
    # A spread may hold it.
    - not: {has: {any: [{kind: jsx_expression}, {kind: jsx_attribute, regex: '^(alt|role|aria-(label|labelledby|hidden))(=|$)'}]}}
metadata:
  class: accessibility
  tests: skip
  words: [<img]
  bad:
    - |
      const logo = <img src={url} />;
  good:
    - |
      const logo = <img src={url} alt="Acme" />;
    - |
      const images = [<img src={url} alt="" />, <img {...props} />];
