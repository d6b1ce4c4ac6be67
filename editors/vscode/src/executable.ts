// Finds the program. The system's own search may look in the current folder, which is the
// workspace, so only absolute paths come out of here.

import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import * as path from "node:path";

export async function findExecutable(program: string): Promise<string | undefined> {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  for (const place of places(program)) {
    for (const suffix of suffixes) {
      if (await isExecutable(place + suffix)) return place + suffix;
    }
  }
  return undefined;
}

function places(program: string): string[] {
  if (/^~[/\\]/.test(program)) return [path.join(homedir(), program.slice(2))];
  if (path.isAbsolute(program)) return [program];
  if (path.basename(program) !== program) return [];
  // An editor started from the desktop often lacks Cargo's folder on its PATH.
  const cargo = path.join(process.env.CARGO_HOME ?? path.join(homedir(), ".cargo"), "bin");
  return [...(process.env.PATH ?? "").split(path.delimiter), cargo]
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, program));
}

async function isExecutable(file: string): Promise<boolean> {
  try {
    await access(file, constants.X_OK);
    return (await stat(file)).isFile();
  } catch {
    return false;
  }
}
