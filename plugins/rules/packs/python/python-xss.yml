id: python-xss
language: python
severity: warning
message: A value is pasted into HTML that is then trusted
note: >-
  The page shows this string without escaping, so markup in the value runs as script. Use
  `format_html("<b>{}</b>", name)` or `Markup("<b>{}</b>").format(name)`, which escape the value.
utils:
  value:
    any: [{kind: identifier}, {kind: attribute}, {kind: subscript}, {kind: call}]
    # Only names that speak of text that people write.
    regex: '^request\.|(^|[._"''])((user|first_|last_|full_|display_)?name|title|comment|bio|email|query|term|description)(["'']\])?$'
    not: {regex: 'escape|safe|html'}
rule:
  kind: call
  all:
    - has: {field: function, regex: '(^|\.)(mark_safe|Markup|HttpResponse|HTMLResponse|make_response)$'}
    - has:
        field: arguments
        has:
          nthChild: 1
          regex: '<[a-z/]'
          any:
            - {kind: string, has: {kind: interpolation, has: {matches: value}}}
            - {kind: binary_operator, has: {any: [{matches: value}, {kind: binary_operator, has: {matches: value}}]}}
    - not: {inside: {stopBy: {kind: function_definition}, kind: function_definition, regex: 'escape\('}}
metadata:
  class: xss
  tests: skip
  words: ['mark_safe(', 'Markup(', 'HttpResponse(', 'HTMLResponse(', 'make_response(']
  bad:
    - |
      link = mark_safe(f"<b>{user.name}</b>")
    - |
      page = HttpResponse("<h1>" + request.GET["q"] + "</h1>")
  good:
    - |
      link = format_html("<b>{}</b>", user.name)
    - |
      link = mark_safe(f"<b>{escape(user.name)}</b> {count}")
      link = Markup("<b>%s</b>") % user.name
