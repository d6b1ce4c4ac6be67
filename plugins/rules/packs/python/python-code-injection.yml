id: python-code-injection
language: python
severity: error
message: Input is run as code
note: >-
  Whoever writes the input can run anything that the program can. Parse it instead, with
  `json.loads`, `ast.literal_eval` or `int`, and give a template its values as arguments.
utils:
  input:
    regex: '(^|[^A-Za-z_"''])(request\.(args|form|values|json|get_json|data|body|cookies|headers|query_params|GET|POST)|input\(|user_input)'
rule:
  kind: call
  all:
    - has: {field: function, kind: identifier, regex: '^(eval|exec|render_template_string)$'}
    - has:
        field: arguments
        has:
          nthChild: 1
          any:
            - {matches: input, not: {kind: string, not: {has: {kind: interpolation}}}}
            - any:
                - {kind: identifier, pattern: $CODE}
                - {kind: binary_operator, has: {kind: identifier, pattern: $CODE}}
                - {kind: string, has: {kind: interpolation, has: {kind: identifier, pattern: $CODE}}}
    - any:
        - has: {field: arguments, has: {nthChild: 1, matches: input}}
        - inside:
            stopBy: {kind: function_definition}
            follows:
              stopBy: end
              kind: expression_statement
              has:
                all:
                  - has: {field: left, pattern: $CODE}
                  - has: {field: right, matches: input, not: {regex: '^(int|float|escape)\('}}
metadata:
  class: code-injection
  tests: skip
  searches: file
  words: ['eval(', 'exec(', render_template_string]
  bad:
    - |
      total = eval(request.args["formula"])
    - |
      def greet():
          name = request.args.get("name")
          return render_template_string(f"<h1>Hello {name}</h1>")
    - |
      eval(user_input)
  good:
    - |
      total = ast.literal_eval(request.args["formula"])
    - |
      def greet():
          name = request.args.get("name")
          exec(compile(source, path, "exec"), {"name": name})
          model.eval(name)
          return render_template_string("<h1>{{ request.args.a }} {{ name }}</h1>", name=name)
