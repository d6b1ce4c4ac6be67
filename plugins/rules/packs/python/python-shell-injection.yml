id: python-shell-injection
language: python
severity: error
message: A value is pasted into a shell command
note: >-
  The shell reads spaces, quotes, `;` and `$(...)` in the value as its own syntax, so the value
  can break the command or run another. Pass a list of arguments to `subprocess.run` without
  `shell=True` or `sh -c`, or wrap the value in `shlex.quote`.
utils:
  fixed:
    any:
      - kind: integer
      - kind: string
        not: {has: {kind: interpolation}}
      - regex: 'quot|escap|shlex|replace\("''"|^([A-Za-z_.]+\.)?_?[A-Z][A-Z0-9_]+$|^(str\()?(int|float|len)\(|^sys\.executable$|(^|[._])(get)?pid[()]*$'
  value:
    all:
      - any: [{kind: identifier}, {kind: attribute}, {kind: subscript}, {kind: call}]
      # What wraps a harmless value is harmless. This comes before `$V` is bound.
      - not: {kind: call, regex: '^str\([a-z_]+\)$', has: {field: arguments, not: {has: {kind: identifier, matches: value}}}}
      - pattern: $V
      - not: {matches: fixed}
      - not:
          inside:
            stopBy: end
            any:
              - kind: function_definition
                has:
                  field: parameters
                  has:
                    all:
                      - has: {field: type, regex: '^(int|float|bool)$'}
                      - has: {nthChild: 1, pattern: $V}
              - matches: set-above
              - {kind: for_statement, matches: loops-over-fixed}
              - any: [{kind: list_comprehension}, {kind: generator_expression}]
                has: {kind: for_in_clause, matches: loops-over-fixed}
  literals:
    any: [{kind: tuple}, {kind: list}, {kind: set}, {kind: expression_list}]
    not:
      has:
        not: {any: [{regex: '^([\[\](){},]|-[0-9.]+|True|False|None)$'}, {kind: comment}, {matches: fixed}, {matches: literals}]}
  # The value is the variable of a loop over numbers or literals, and the loop does not change it.
  loops-over-fixed:
    all:
      - any:
          - all:
              - has: {field: right, any: [{matches: literals}, {kind: call, regex: '^(reversed\()?range\('}]}
              - has: {field: left, any: [{pattern: $V}, {kind: pattern_list, has: {pattern: $V}}]}
          - all:
              - has: {field: right, kind: call, regex: '^enumerate\('}
              - has: {field: left, kind: pattern_list, has: {nthChild: 1, pattern: $V}}
      - not:
          has:
            field: body
            has:
              stopBy: end
              any: [{matches: changes-value}, {kind: for_statement, has: {field: left, pattern: $V}}]
  sets-value:
    kind: expression_statement
    has:
      kind: assignment
      all:
        - has: {field: left, pattern: $V}
        - has: {field: right, matches: fixed}
  changes-value:
    kind: expression_statement
    has:
      all:
        - has: {field: left, pattern: $V}
        - has: {field: right, not: {matches: fixed}}
  built:
    any:
      - kind: string
        has: {kind: interpolation, has: {field: expression, matches: value}}
      - {kind: concatenated_string, has: {matches: built}}
      - kind: binary_operator
        has:
          any:
            - matches: value
            - matches: built
            - {kind: tuple, has: {matches: value}}
        # `"sleep %d" % n` can only paste a number, and `template % quote(x)` a quoted value.
        not:
          all:
            - has: {field: operator, regex: '%'}
            - any:
                - has: {field: left, kind: string, not: {regex: '[%)][sr]'}}
                - has: {field: right, matches: fixed}
      - kind: call
        all:
          - has: {field: function, regex: '["'']\.format$'}
          - has:
              field: arguments
              has:
                any:
                  - matches: value
                  - {kind: keyword_argument, has: {field: value, matches: value}}
  runs-shell:
    kind: call
    any:
      - has: {field: function, regex: '^(os\.(system|popen)|subprocess\.get(status)?output|asyncio\.create_subprocess_shell)$'}
      - all:
          - has: {field: arguments, has: {kind: keyword_argument, regex: '^shell *= *True$'}}
          - has: {field: function, regex: '(^|\.)(run|call|check_call|check_output|Popen)$'}
  # The third item of `run(["sh", "-c", script])`.
  script:
    all:
      - inside:
          any: [{kind: list}, {kind: tuple}]
          regex: '^.\s*["''](/bin/|/usr/bin/)?(ba|da|z)?sh["''],\s*["'']-[el]?c["'']'
          inside:
            kind: argument_list
            inside: {has: {field: function, regex: '(^|\.)(run|call|check_call|check_output|Popen)$'}}
      - nthChild: 3
  code: {not: {kind: comment}}
  # One of the last 8 statements sets the value, and none after it changes the value.
  set-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-7}]}]}]}}
  set-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-6}]}]}]}}
  set-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-5}]}]}]}}
  set-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-4}]}]}]}}
  set-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-3}]}]}]}}
  set-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-2}]}]}]}}
  set-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {all: [{not: {matches: changes-value}}, {matches: set-above-1}]}]}]}}
  set-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: sets-value}]}}
  passes-command:
    has:
      stopBy: end
      any:
        - matches: runs-shell
          has: {field: arguments, has: {nthChild: 1, pattern: $COMMAND}}
        - all: [{kind: identifier}, {pattern: $COMMAND}, {matches: script}]
  # One of the next 4 statements runs the command.
  run-below: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-3}]}]}}
  run-below-3: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-2}]}]}}
  run-below-2: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-1}]}]}}
  run-below-1: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {matches: passes-command}]}}
  from-request:
    any: [{kind: subscript}, {kind: call}]
    regex: '^request\.(args|form|json|values|query_params|GET|POST)(\[|\.get\()'
  # Finding a node's parent costs its depth, so long sums are set aside before any `inside`.
  short-sum:
    kind: binary_operator
    all:
      - has: {field: operator, regex: '^[+%]$'}
      - not: {regex: '^([^+%]*[+%]){100}'}
rule:
  all:
    - any:
        - {kind: string, has: {kind: interpolation}}
        - kind: concatenated_string
        - matches: short-sum
        - matches: from-request
        - {kind: call, has: {field: function, kind: attribute, has: {field: attribute, pattern: format}}}
    - any:
        - all:
            - inside: {kind: argument_list, inside: {matches: runs-shell}}
            - nthChild: 1
        - matches: script
        - inside:
            kind: assignment
            all:
              - has: {field: left, kind: identifier, pattern: $COMMAND}
              - inside: {matches: run-below}
    - any: [{matches: built}, {matches: from-request}]
metadata:
  class: command-injection
  tests: skip
  scripts: skip
  words: ['shell=', 'shell =', os.system, os.popen, getoutput, getstatusoutput, subprocess_shell, 'sh",', "sh',"]
  bad:
    - |
      subprocess.run("tar cf out.tar " + path, shell=True, check=True)
    - |
      os.system(f"convert {source} {target}")
    - |
      subprocess.check_output("grep %s %s" % (word, LOG), shell=True)
    - |
      command = "ping -c 1 {host}".format(host=request.args["host"])
      result = subprocess.run(command, shell=True)
    - |
      command = request.args["command"]
      log.info(command)
      os.system(command)
    - |
      for n, name in enumerate(names):
          os.system(f"echo {n} {name}")
    - |
      subprocess.run(["sh", "-c", f"tar cf out.tar {path}"])
    - |
      command = "ping -c 1 " + host
      subprocess.check_call(["/bin/bash", "-c", command])
    - |
      os.system("ls " + str(path))
  good:
    - |
      subprocess.run(["tar", "cf", "out.tar", path], check=True)
      subprocess.run("ls | wc -l", shell=True, check=True)
      subprocess.run("./" + program, shell=False)
    - |
      subprocess.run("tar cf out.tar " + shlex.quote(path), shell=True)
      os.system(f"{sys.executable} -m build {OUT_DIR}")
      os.system("sleep %d" % seconds)
      os.system(template % shlex.quote(path))
    - |
      def pack(path, level: int):
          target = shlex.quote(path)
          subprocess.run(f"gzip -{level} {target}", shell=True)
    - |
      for n in range(3):
          os.system(f"echo {n}")
      for n, _ in enumerate(jobs):
          os.system(f"echo {n}")
      codes = [os.system(f"make {goal}") for goal in ["clean", "all"]]
    - |
      subprocess.run(["sh", "-c", 'wc -l "$1"', "sh", f"./{path}"])
      subprocess.run(["sh", "-c", f"wc -l {shlex.quote(path)}"])
      subprocess.run(["git", "-c", f"user.name={name}", "commit"])
    - |
      for n in range(3):
          os.system("echo " + str(n))
