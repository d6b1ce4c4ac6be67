// The life of the one `squad-host lsp` process that serves this window.

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";

import { findExecutable } from "./executable.ts";
import { askForReason } from "./findings.ts";
import type { Keys } from "./keys.ts";
import { statusFeature, statusNotification } from "./protocol.ts";
import * as settings from "./settings.ts";
import type { StatusBar } from "./statusBar.ts";

export class Server {
  private client: LanguageClient | undefined;
  private program: string | undefined;
  /** Starts and stops take turns, since a client that is starting cannot be stopped. */
  private lastTurn = Promise.resolve();

  constructor(
    private readonly keys: Keys,
    private readonly statusBar: StatusBar,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Starts the server if it is down. If that fails, the user has been told why. */
  async connect(): Promise<LanguageClient | undefined> {
    await this.inTurn(async () => {
      if (!this.client?.isRunning()) await this.start();
    });
    return this.client?.isRunning() ? this.client : undefined;
  }

  restart(): Promise<void> {
    return this.inTurn(() => this.start());
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.discard());
  }

  applySettings(): Promise<void> {
    return this.inTurn(async () => {
      if (settings.program() !== this.program) {
        await this.start();
      } else if (this.client?.isRunning()) {
        const change = { settings: settings.forServer() };
        await this.client.sendNotification(DidChangeConfigurationNotification.type, change);
      }
    });
  }

  /** Failures are only logged, because the language client shows its own. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    this.lastTurn = this.lastTurn.then(step).catch((error: unknown) => {
      this.log.error(String(error));
      if (!this.client?.isRunning()) this.statusBar.showStopped();
    });
    return this.lastTurn;
  }

  private async start(): Promise<void> {
    await this.discard();
    this.statusBar.showStarting();
    this.program = settings.program();
    const executable = await findExecutable(this.program);
    if (executable === undefined) {
      this.statusBar.showStopped();
      void explainMissing(this.program);
      return;
    }
    this.log.info(`Starting ${executable} lsp`);
    this.client = this.createClient(executable, await this.keys.environment());
    await this.client.start();
  }

  private async discard(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // It rejects if the server never started or is slow to go, and kills the process either way.
    await client?.dispose().catch((error: unknown) => this.log.warn(String(error)));
  }

  private createClient(command: string, keys: Record<string, string>): LanguageClient {
    const client = new LanguageClient(
      "squad",
      "Squad",
      { command, args: ["lsp"], options: { env: { ...process.env, ...keys } } },
      {
        documentSelector: [{ scheme: "file" }, { scheme: "untitled" }],
        initializationOptions: settings.forServer,
        middleware: { executeCommand: askForReason },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.registerFeature(statusFeature);
    client.onNotification(statusNotification, (status) => this.statusBar.show(status));
    // The client also restarts a crashed server by itself.
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Running) this.statusBar.showReady();
      else if (newState === State.Starting) this.statusBar.showStarting();
      else this.statusBar.showStopped();
    });
    return client;
  }
}

async function explainMissing(program: string): Promise<void> {
  const choice = await vscode.window.showErrorMessage(
    `Squad cannot find the program "${program}". Install it with "cargo install --locked --path ." ` +
      "in squad-host's source folder, or set squad.path to its absolute path.",
    "Set the Path",
    "Try Again",
  );
  if (choice === "Set the Path") {
    await vscode.commands.executeCommand("workbench.action.openSettings", "squad.path");
  } else if (choice === "Try Again") {
    await vscode.commands.executeCommand("squad-host.restart");
  }
}
