// The status bar item: whether the server is up, and the verdict and cost of the last review.

import * as vscode from "vscode";

import type { Status } from "./protocol.ts";

const ICONS: Record<string, string> = {
  BLOCK: "error",
  REVISE: "warning",
  CONDITIONAL_APPROVE: "info",
  APPROVE: "pass",
  SKIPPED: "dash",
  ABORTED: "circle-slash",
};

export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "status",
    vscode.StatusBarAlignment.Left,
  );

  constructor() {
    this.item.name = "Squad";
  }

  showStarting(): void {
    this.set("$(loading~spin) Squad: starting", "Click to see the log.", "squad-host.showLog");
  }

  showStopped(): void {
    const tooltip = "squad-host is not running. Click to start it.";
    this.set("$(debug-disconnect) Squad: off", tooltip, "squad-host.restart");
  }

  showReady(): void {
    this.set("$(organization) Squad", "Click to review your changes.", "squad-host.reviewChanges");
  }

  show({ running, verdict, summary, costUsd }: Status): void {
    if (running > 0) {
      this.set("$(loading~spin) Squad: reviewing", "Click to cancel.", "squad-host.cancel");
    } else if (verdict === null) {
      this.showReady();
    } else {
      const cost = costUsd ? ` · ${dollars(costUsd)}` : "";
      const text = `$(${ICONS[verdict] ?? "info"}) Squad: ${verdict.replaceAll("_", " ")}${cost}`;
      const tooltip = [
        summary,
        costUsd === null && "Its cost is unknown.",
        "Click to see findings.",
      ];
      this.set(text, tooltip.filter(Boolean).join("\n"), "workbench.actions.view.problems");
    }
  }

  dispose(): void {
    this.item.dispose();
  }

  private set(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}

function dollars(amount: number): string {
  return amount < 0.01 ? "<$0.01" : `$${amount.toFixed(2)}`;
}
