- id: squad-host
  name: squad-host
  description: Reviews what is staged. pre-commit builds the binary, which takes some minutes once
  language: rust
  entry: squad-host review --staged --format text
  args: [--offline]
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0

- id: squad-host-system
  name: squad-host
  description: Reviews what is staged, with the binary on PATH
  language: system
  entry: squad-host review --staged --format text
  args: [--offline]
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: 3.2.0
