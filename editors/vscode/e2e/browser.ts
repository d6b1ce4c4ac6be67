// A Chromium that can reach only this machine. The dashboard's script uses it too.

import { type Browser, chromium } from "playwright-core";

export type { Page } from "playwright-core";

const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

export function variable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`cargo xtask e2e\``);
  return value;
}

export function launch(): Promise<Browser> {
  return chromium.launch({
    executablePath: variable("E2E_BROWSER"),
    args: ["--disable-gpu", "--no-first-run", ...OFFLINE_FLAGS],
  });
}
