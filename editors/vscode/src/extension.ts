// Wires the parts together. All reviewing is the server's business.

import * as vscode from "vscode";

import { actOnLine } from "./findings.ts";
import { Keys } from "./keys.ts";
import { cancelReviews, reviewChanges, reviewFile, reviewRange } from "./reviews.ts";
import { Server } from "./server.ts";
import { StatusBar } from "./statusBar.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Squad", { log: true });
  const statusBar = new StatusBar();
  const keys = new Keys(context.secrets);
  const server = new Server(keys, statusBar, log);
  running = server;

  // The language client registers the server's `squad.*` commands, so ours need another prefix.
  const commands = {
    "squad-host.reviewRange": () => reviewRange(server),
    "squad-host.reviewFile": () => reviewFile(server),
    "squad-host.reviewChanges": () => reviewChanges(server),
    "squad-host.cancel": () => cancelReviews(server),
    "squad-host.overturn": () => actOnLine(server, "overturn"),
    "squad-host.reinstate": () => actOnLine(server, "reinstate"),
    "squad-host.addToBacklog": () => actOnLine(server, "addToBacklog"),
    "squad-host.setKey": () => keys.set(),
    "squad-host.forgetKey": () => keys.forget(),
    "squad-host.restart": () => server.restart(),
    "squad-host.showLog": () => log.show(),
  };
  context.subscriptions.push(
    log,
    statusBar,
    ...Object.entries(commands).map(([id, run]) => vscode.commands.registerCommand(id, run)),
    // Keys are in the server's environment, which only a new process can change.
    context.secrets.onDidChange(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("squad")) await server.applySettings();
    }),
  );
  void server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
