id: javascript-shell-injection
language: javascript
# Build and release scripts often paste values that they produced themselves.
severity: warning
message: A value is pasted into a shell command
note: >-
  `exec` and `execSync` hand the text to a shell, which reads spaces, quotes, `;` and `$(...)` in
  the value as its own syntax. Use `execFile` or `execFileSync` with an array of arguments.
utils:
  fixed:
    any:
      - kind: number
      - kind: string
      - regex: '[Qq]uot|[Ee]scap|^([A-Za-z_.]+\.)?[A-Z][A-Z0-9_]+$|^(Number|parseInt)\(|^(__dirname|process\.execPath)$|(^|\.)pid$'
      - kind: ternary_expression
        all:
          - has: {field: consequence, matches: fixed}
          - has: {field: alternative, matches: fixed}
      - kind: call_expression
        all:
          - has: {field: function, regex: '^(path\.)?(join|resolve)$'}
          - has: {field: arguments, not: {has: {nthChild: n, not: {matches: fixed}}}}
  value:
    all:
      - pattern: $V
      - not: {any: [{kind: binary_expression, has: {field: operator, regex: '\+'}}, {kind: template_string}]}
      - not: {matches: fixed}
      - not:
          inside:
            stopBy: end
            any:
              - has:
                  field: parameters
                  has: {regex: ': *(number|boolean)$', has: {nthChild: 1, pattern: $V}}
              - matches: set-above
  built:
    any:
      - kind: template_string
        has: {kind: template_substitution, has: {nthChild: 1, matches: value}}
      - kind: binary_expression
        all:
          - has: {field: operator, regex: '\+'}
          - has: {nthChild: n, any: [{matches: value}, {matches: built}]}
  sets-value:
    kind: lexical_declaration
    regex: ^const
    has:
      all:
        - has: {field: name, pattern: $V}
        - has: {field: value, matches: fixed}
  code: {not: {kind: comment}}
  # One of the last 8 statements sets the value.
  set-above: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-7}]}]}}
  set-above-7: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-6}]}]}}
  set-above-6: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-5}]}]}}
  set-above-5: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-4}]}]}}
  set-above-4: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-3}]}]}}
  set-above-3: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-2}]}]}}
  set-above-2: {follows: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: sets-value}, {matches: set-above-1}]}]}}
  set-above-1: {follows: {stopBy: {matches: code}, all: [{matches: code}, {matches: sets-value}]}}
  runs-shell:
    kind: call_expression
    has: {field: function, regex: '^((child_process|childProcess|cp|require\([a-z_:"'']+\))\.)?exec(Sync|Async)?$'}
  passes-command:
    has:
      stopBy: end
      matches: runs-shell
      has: {field: arguments, has: {nthChild: 1, pattern: $COMMAND}}
  # One of the next 4 statements runs the command.
  run-below: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-3}]}]}}
  run-below-3: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-2}]}]}}
  run-below-2: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {any: [{matches: passes-command}, {matches: run-below-1}]}]}}
  run-below-1: {precedes: {stopBy: {matches: code}, all: [{matches: code}, {matches: passes-command}]}}
  from-request:
    kind: member_expression
    regex: '^req(uest)?\.(query|params|body)\.[A-Za-z_]+$'
  # Finding a node's parent costs its depth, so long sums are set aside before any `inside`.
  short-sum:
    kind: binary_expression
    all:
      - has: {field: operator, regex: '^[+]$'}
      - not: {regex: '^([^+]*[+]){100}'}
rule:
  all:
    - any: [{kind: template_string}, {matches: short-sum}, {matches: from-request}]
    - any:
        - all:
            - inside: {kind: arguments, inside: {matches: runs-shell}}
            - nthChild: 1
        - inside:
            kind: variable_declarator
            all:
              - has: {field: name, pattern: $COMMAND}
              - inside: {matches: run-below}
    # `exec` is a common name, so the file has to use the module.
    - inside: {kind: program, stopBy: end, regex: child_process}
    - any: [{matches: built}, {matches: from-request}]
metadata:
  class: command-injection
  tests: skip
  scripts: skip
  words: [child_process]
  bad:
    - |
      import { exec } from 'node:child_process';
      exec(`convert ${req.query.file} out.png`, done);
    - |
      const cp = require('child_process');
      cp.execSync('git checkout ' + branch);
    - |
      const { exec } = require('child_process');
      const command = req.query.command;
      log(command);
      exec(command);
  good:
    - |
      import { execFile, execSync } from 'node:child_process';
      execFile('convert', [file, 'out.png'], done);
      execSync(`git checkout ${quote(branch)}`);
      pattern.exec(`${name}.txt`);
    - |
      const { execSync } = require('child_process');
      const out = path.join(__dirname, 'dist');
      execSync(`tsc --outDir ${out} ${watch ? '--watch' : ''}`);
    - |
      import { exec } from './database';
      exec(`VACUUM ${table}`);
