// What squad-host adds to the Language Server Protocol.

import { NotificationType, type StaticFeature } from "vscode-languageclient/node";

export type ServerCommand =
  "reviewRange" | "reviewFile" | "reviewChanges" | "cancel" | FindingCommand;

export type FindingCommand = "overturn" | "reinstate" | "addToBacklog";

export function commandId(command: ServerCommand): string {
  return `squad.${command}`;
}

/** All but `running` describe the last review that finished. */
export interface Status {
  running: number;
  verdict: string | null;
  summary: string | null;
  costUsd: number | null;
}

export const statusNotification = new NotificationType<Status>("squad/status");

/** Asks the server to send that notification. */
export const statusFeature: StaticFeature = {
  fillClientCapabilities(capabilities) {
    const others = capabilities.experimental as object | undefined;
    capabilities.experimental = { ...others, squadStatus: true };
  },
  getState: () => ({ kind: "static" }),
  initialize: () => undefined,
  clear: () => undefined,
};
