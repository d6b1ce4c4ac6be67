id: python-unsafe-yaml-load
language: python
severity: error
message: This YAML loader can run code from the document
note: >-
  PyYAML's `Loader` and `UnsafeLoader` call any Python function that a tag in the document names,
  and so did `yaml.load` without a loader before version 5.1. Use `yaml.safe_load`.
rule:
  kind: call
  all:
    - has: {field: function, kind: attribute, has: {field: object, pattern: yaml}}
    - any:
        - has: {field: function, regex: '\.unsafe_load(_all)?$'}
        - all:
            - has: {field: function, regex: '\.load(_all)?$'}
            - any:
                - has: {field: arguments, has: {regex: '^(Loader *= *)?yaml\.C?(Unsafe)?Loader$'}}
                # In ruamel.yaml, `yaml` is an object whose `load` is safe, so the import decides.
                - all:
                    - has: {field: arguments, not: {has: {nthChild: {position: 2, ofRule: {not: {kind: comment}}}}}}
                    - inside: {kind: module, stopBy: end, regex: 'import +yaml', has: {pattern: import yaml}}
metadata:
  class: unsafe-deserialization
  tests: skip
  words: [yaml.load, yaml.unsafe_load]
  bad:
    - |
      import yaml
      config = yaml.load(text)
    - |
      config = yaml.load(text, Loader=yaml.Loader)
    - |
      config = yaml.unsafe_load(text)
  good:
    - |
      import yaml
      config = yaml.safe_load(text)
      config = yaml.load(text, Loader=yaml.SafeLoader)
      config = yaml.load(text, StrictLoader)
    - |
      from ruamel.yaml import YAML
      yaml = YAML()
      config = yaml.load(text)
