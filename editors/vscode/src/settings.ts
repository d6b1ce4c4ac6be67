// The user's own settings. The server trusts what it is sent, so a workspace's are never read.

import * as vscode from "vscode";

/** Each setting's key in squad-host's settings file. */
const SERVER_KEYS = {
  providers: "providers",
  model: "model",
  reviewOnSave: "review_on_save",
  dailyCostUsd: "daily_cost_usd",
};

function userValue(name: string): unknown {
  const value = vscode.workspace.getConfiguration("squad").inspect(name)?.globalValue;
  return value === "" || value === null ? undefined : value;
}

export function program(): string {
  const value = userValue("path");
  return typeof value === "string" ? value : "squad-host";
}

export function providers(): unknown[] {
  const value = userValue("providers");
  return Array.isArray(value) ? value : [];
}

export async function addProvider(name: string): Promise<void> {
  await vscode.workspace
    .getConfiguration("squad")
    .update("providers", [...providers(), name], vscode.ConfigurationTarget.Global);
}

/** Without the unset ones, whose defaults would override squad-host's own settings files. */
export function forServer(): { squad: Record<string, unknown> } {
  const squad: Record<string, unknown> = {};
  for (const [name, key] of Object.entries(SERVER_KEYS)) {
    const value = userValue(name);
    if (value !== undefined) squad[key] = value;
  }
  return { squad };
}
