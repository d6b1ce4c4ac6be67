// The steps of `cargo xtask e2e vscode`. Each starts where the one before it ended.

import assert from "node:assert/strict";

import * as home from "./home.ts";
import { until, type Workbench } from "./workbench.ts";

interface Step {
  /** Of its screenshot. */
  name: string;
  claim: string;
  check: (code: Workbench) => Promise<void>;
}

const BREAKPOINT = "A breakpoint is left in";
const OVER_REFUND = "Repeated refunds can exceed the payment";
const ASKS_WHY = "Overturn this finding";
const KEY = "dummy-anthropic";
const READY = /^\s*Squad\s*$/;
const GONE = { state: "hidden" } as const;

/** Where code-server keeps the settings of machine scope. */
const MACHINE_SETTINGS = "data/Machine/settings.json";

/** A repository that asks for its own program, and for models on every save. */
export function plantWorkspaceSettings(): void {
  const program = "shop/.vscode/squad-host";
  home.write(program, '#!/bin/sh\ntouch "$HOME/planted-program-ran"\n', 0o755);
  const settings = {
    "squad.path": home.path(program),
    "squad.providers": ["anthropic"],
    "squad.reviewOnSave": true,
  };
  home.write("shop/.vscode/settings.json", JSON.stringify(settings));
  home.write("shop/.git/info/exclude", ".vscode\n");
}

export const STEPS: Step[] = [
  {
    name: "untrusted",
    claim: "the extension waits for trust, and never runs the workspace's program",
    async check(code) {
      await code.restrictedMode().waitFor();
      await code.run("Extensions: Show Extensions Unsupported By Workspace");
      await code.extension("Squad").waitFor();
      assert.equal(await code.status("Squad").count(), 0);
      await code.trust();
      await code.status(READY).waitFor();
      assert(!home.exists("planted-program-ran"));
    },
  },
  {
    name: "missing",
    claim: "a missing program is explained, and mending the setting starts it",
    async check(code) {
      // Relative to the workspace, this would be the planted program.
      home.write(MACHINE_SETTINGS, JSON.stringify({ "squad.path": ".vscode/squad-host" }));
      await code.notification('cannot find the program ".vscode/squad-host"').waitFor();
      await code.status("Squad: off").waitFor();
      home.write(MACHINE_SETTINGS, JSON.stringify({ "squad.path": "~/.cargo/bin/squad-host" }));
      await code.status(READY).waitFor();
      assert(!home.exists("planted-program-ran"));
    },
  },
  {
    name: "save",
    claim: "saving shows an offline finding",
    async check(code) {
      await code.open("refunds.py");
      await code.showProblems();
      await code.goTo(24);
      await code.press("Control+Enter");
      await code.type("breakpoint()");
      await code.press("Control+s");
      await code.problem(BREAKPOINT).waitFor();
    },
  },
  {
    name: "overturn",
    claim: "an overturn can be called off, and records its reason",
    async check(code) {
      await code.goTo(25);
      await code.codeAction("Squad: overturn");
      await code.prompt(ASKS_WHY).waitFor();
      await code.press("Escape");
      await code.prompt(ASKS_WHY).waitFor(GONE);
      // This finds nothing to overturn if Escape did not stop the first.
      await code.run("Squad: Overturn the Finding on This Line");
      await code.answer(ASKS_WHY, "Only on my branch");
      await code.problem(BREAKPOINT).waitFor(GONE);
      assert.equal(home.dismissals().length, 1);
      assert.match(home.dismissals().join(), /Only on my branch/);
    },
  },
  {
    name: "reinstate",
    claim: "reinstating brings the finding back",
    async check(code) {
      await code.run("Squad: Reinstate the Finding on This Line");
      await code.problem(BREAKPOINT).waitFor();
      assert.deepEqual(home.dismissals(), []);
      await code.goTo(25);
      await code.press("Control+Shift+k");
      await code.press("Control+s");
      await code.problem(BREAKPOINT).waitFor(GONE);
    },
  },
  {
    name: "offline",
    claim: "the workspace cannot name a provider",
    async check(code) {
      await code.run("Squad: Review This File");
      await code.notification("Squad: APPROVE").waitFor();
      await code.status("Squad: APPROVE").waitFor();
      assert.deepEqual(home.modelCalls(), []);
    },
  },
  {
    name: "key",
    claim: "storing a key restarts the server, and offers its provider",
    async check(code) {
      await code.run("Squad: Set API Key");
      await code.pick("anthropic");
      await code.answer("API key for anthropic", KEY);
      await code.button("Use anthropic").click();
      await code.notification("reviews now use anthropic").waitFor();
      await code.status(READY).waitFor();
      await until("the setting", () => home.read(MACHINE_SETTINGS).includes("anthropic"));
      assert(!home.read(MACHINE_SETTINGS).includes(KEY));
    },
  },
  {
    name: "range",
    claim: "a review of the selection shows a finding, the verdict and the cost",
    async check(code) {
      await code.goTo(22);
      await code.press("Shift+ArrowDown");
      await code.press("Shift+End");
      await code.contextMenu("Review This Range");
      await code.problem(OVER_REFUND).waitFor();
      await code.notification("Squad: REVISE").waitFor();
      await code.status(/Squad: REVISE · \$0\.\d\d/).waitFor();
      assert.deepEqual(new Set(home.modelCalls().map((call) => call.key)), new Set([KEY]));
    },
  },
  {
    name: "hover",
    claim: "hover explains the finding",
    async check(code) {
      await code.run("View: Toggle Panel Visibility");
      await code.goTo(22);
      // The manual's picture is taken here, so show the file from its top.
      await code.press("Alt+PageUp");
      await code.hover("Nothing lowers");
    },
  },
  {
    name: "fix",
    claim: "the quick fix mends the line",
    async check(code) {
      await code.showProblems();
      await code.problem(OVER_REFUND).waitFor();
      await code.goTo(22);
      await code.codeAction("Squad: apply the fix for logic-error");
      await code.problem(OVER_REFUND).waitFor(GONE);
      await code.press("Control+s");
      const mended = "\n    if amount > refundable(order):\n";
      await until("the saved fix", () => home.read("shop/refunds.py").includes(mended));
    },
  },
  {
    name: "cancel",
    claim: "a click on the status bar cancels a review",
    async check(code) {
      const calls = home.modelCalls().length;
      home.write("hang", "");
      await code.run("Squad: Review This File");
      await until("a model call", () => home.modelCalls().length > calls);
      await code.status("Squad: reviewing").click();
      await code.status("Squad: reviewing").waitFor(GONE);
      home.remove("hang");
    },
  },
  {
    name: "changes",
    claim: "a review of the changes reaches an unopened file",
    async check(code) {
      await code.run("Squad: Review My Changes");
      await code.problem("A default argument is changed").waitFor();
      await code.status("Squad: REVISE").waitFor();
    },
  },
  {
    name: "forget",
    claim: "a forgotten key is no longer sent",
    async check(code) {
      await code.run("Squad: Forget API Key");
      await code.pick("anthropic");
      await code.status(READY).waitFor();
      // New text, or else the answers would come from the cache.
      await code.goTo(26);
      await code.press("End");
      await code.type(".id");
      await code.run("Squad: Review This File");
      await code.status("Squad: ABORTED").waitFor();
    },
  },
];
