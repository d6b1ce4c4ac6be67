#!/usr/bin/env bash
# Builds squad-host from the source that this script is part of.
#   build.sh key             prints a name for that source on this platform, to cache a build under
#   build.sh install FOLDER  builds FOLDER/squad-host
set -euo pipefail

source_folder=$(cd "$(dirname "$0")/.." && pwd)

manifest_value() {
  sed -n "s/^$1 = //p" "$source_folder/Cargo.toml" | tr -d '[]",'
}

key() {
  local sha256=(sha256sum) included
  command -v sha256sum > /dev/null || sha256=(shasum -a 256)
  read -ra included <<< "$(manifest_value include)"
  cd "$source_folder"
  {
    # A binary needs the C library that it was linked against.
    uname -sm
    cat /etc/os-release 2> /dev/null || true
    find Cargo.toml Cargo.lock "${included[@]#/}" -type f -exec "${sha256[@]}" {} + | LC_ALL=C sort
  } | "${sha256[@]}" | cut -c 1-32
}

install() {
  local folder name
  mkdir -p "$1"
  folder=$(cd "$1" && pwd)

  # Cargo and rustup obey files in and above the current folder, which is the code under review.
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  # The build scripts of dependencies have no need of these.
  for name in $(compgen -e); do
    case $name in *_API_KEY | *_AUTH_TOKEN | GITHUB_TOKEN | GITLAB_TOKEN) unset "$name" ;; esac
  done

  local cargo=(cargo) version
  version=$(manifest_value rust-version)
  if command -v rustup > /dev/null; then
    rustup toolchain install "$version" --profile minimal --no-self-update
    cargo=(rustup run "$version" cargo)
  elif ! command -v cargo > /dev/null; then
    echo "error: building squad-host needs rustup, or Rust $version or later" >&2
    exit 2
  fi
  "${cargo[@]}" build --release --locked --manifest-path "$source_folder/Cargo.toml" \
    --target-dir "$scratch/target"
  cp "$scratch/target/release/squad-host" "$folder/squad-host"
}

case "${1:-} $#" in
  "key 1") key ;;
  "install 2") install "$2" ;;
  *)
    echo "usage: build.sh key | build.sh install FOLDER" >&2
    exit 2
    ;;
esac
