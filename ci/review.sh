#!/usr/bin/env bash
# The GitHub action's review, run in the checkout. The input `max-cost` arrives as INPUT_MAX_COST,
# and so on, and SQUAD_HOST names the binary. It exits as the binary does.
set -euo pipefail

report=$(mktemp -d "${RUNNER_TEMP:-${TMPDIR:-/tmp}}/squad-host.XXXXXX")/report.json

set_outputs() {
  local verdict=
  if [ -s "$report" ]; then
    verdict=$(sed -n 's/^  "verdict": "\([A-Z_]*\)",$/\1/p' "$report")
  else
    report=
  fi
  printf 'verdict=%s\nreport=%s\n' "${verdict:-ABORTED}" "$report" >> "${GITHUB_OUTPUT:-/dev/null}"
}
trap set_outputs EXIT

refuse() {
  echo "::error title=squad-host::The input $1 must be $2"
  exit 2
}

# is_on NAME VALUE
is_on() {
  case $2 in
    [Tt][Rr][Uu][Ee]) return 0 ;;
    [Ff][Aa][Ll][Ss][Ee]) return 1 ;;
    *) refuse "$1" "true or false" ;;
  esac
}

arguments=(review "--format=json=$report")
case ${INPUT_MODE:-review-only} in
  review-only) ;;
  review-and-fix) arguments+=(--fix --push) ;;
  *) refuse mode "review-only, review-and-fix or install-only" ;;
esac
if is_on post "${INPUT_POST:-true}"; then
  arguments+=(--post --format=text)
else
  arguments+=(--format=github)
fi
providers=${INPUT_PROVIDER:-}
arguments+=(
  ${providers:+"--provider=${providers// /}"}
  ${INPUT_MODEL:+"--model=$INPUT_MODEL"}
  ${INPUT_MAX_COST:+"--max-cost=$INPUT_MAX_COST"}
  ${INPUT_FAIL_ON:+"--fail-on=$INPUT_FAIL_ON"}
  ${INPUT_SARIF_FILE:+"--format=sarif=$INPUT_SARIF_FILE"}
)

# A review is of use without the team's memory too.
"${SQUAD_HOST:-squad-host}" sync --pull --if-set-up >&2 || true
"${SQUAD_HOST:-squad-host}" "${arguments[@]}"
