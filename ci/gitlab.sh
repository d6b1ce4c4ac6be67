#!/usr/bin/env bash
# The GitLab job's review, run in the checkout. Its arguments go to `squad-host review`, and it
# exits as the binary does.
set -euo pipefail

build=$(dirname "$0")/build.sh
# GitLab caches only what is inside the checkout, where the review must not find it.
cached=$PWD/.squad-host-cache
if [ -n "$(git ls-files -- ":(icase)$(basename "$cached")")" ]; then
  echo "error: .squad-host-cache is committed, so the binary and answers in it could be forged" >&2
  exit 2
fi
outside=$(mktemp -d)
mkdir -p "$cached/binary" "$cached/review"
mv "$cached" "$outside/cache"
trap 'mv "$outside/cache" "$cached"' EXIT

binaries=$outside/cache/binary
key=$(bash "$build" key)
if [ ! -x "$binaries/$key/squad-host" ]; then
  rm -rf "$binaries"
  bash "$build" install "$binaries/$key"
fi

arguments=(review --format=text --format=gitlab=gl-code-quality-report.json)
if [ -n "${GITLAB_TOKEN:-}" ]; then
  arguments+=(--post)
else
  echo "notice: GITLAB_TOKEN is not set, so no comment is posted" >&2
fi
squad_host() {
  XDG_CACHE_HOME=$outside/cache/review "$binaries/$key/squad-host" "$@"
}

# The team's memory comes in before the review, and what it learned goes out. Neither fails the job.
squad_host sync --pull --if-set-up >&2 || true
status=0
squad_host "${arguments[@]}" "$@" || status=$?
squad_host sync --if-set-up >&2 || true
exit "$status"
