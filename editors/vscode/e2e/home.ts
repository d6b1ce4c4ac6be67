// Files in the scratch home that `cargo xtask e2e vscode` prepares.

import * as fs from "node:fs";
import { homedir } from "node:os";
import * as paths from "node:path";

export function path(name: string): string {
  return paths.join(homedir(), name);
}

export function exists(name: string): boolean {
  return fs.existsSync(path(name));
}

export function read(name: string): string {
  return exists(name) ? fs.readFileSync(path(name), "utf8") : "";
}

export function write(name: string, text: string, mode?: number): void {
  fs.mkdirSync(paths.dirname(path(name)), { recursive: true });
  fs.writeFileSync(path(name), text, { mode });
}

export function remove(name: string): void {
  fs.rmSync(path(name), { recursive: true });
}

export function modelCalls(): { agent: string; key: string }[] {
  const lines = read("calls.jsonl").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line) as { agent: string; key: string });
}

/** The text of each dismissal in the repository. */
export function dismissals(): string[] {
  const folder = "shop/.squad/overturned";
  const files = exists(folder) ? fs.readdirSync(path(folder)) : [];
  return files.filter((file) => file.endsWith(".json")).map((file) => read(`${folder}/${file}`));
}
