// What a user can see and do in VS Code's window. Only this file knows its markup.

import { setTimeout as sleep } from "node:timers/promises";

import type { Locator, Page } from "playwright-core";

/** Long, because a debug build compiles its plugins on first use. */
export const PATIENCE_MS = 120_000;

export async function until(what: string, hasHappened: () => boolean): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!hasHappened()) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(50);
  }
}

/** For menus and hovers, which show what there was when they opened and are never refreshed. */
async function retry(attempt: (briefly: { timeout: number }) => Promise<void>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      await attempt({ timeout: 5000 });
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Workbench {
  private readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  status(text: string | RegExp): Locator {
    return this.page.locator('[id="squad-host.squad-host.status"]').filter({ hasText: text });
  }

  notification(text: string): Locator {
    return this.page.locator(".notification-toast").filter({ hasText: text }).first();
  }

  problem(text: string): Locator {
    return this.page.locator(".markers-panel .monaco-list-row").filter({ hasText: text });
  }

  prompt(title: string): Locator {
    return this.page.locator(".quick-input-title").filter({ hasText: title });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  extension(name: string): Locator {
    return this.page.locator(".extension-list-item").getByText(name, { exact: true });
  }

  restrictedMode(): Locator {
    return this.page.locator('[id="status.workspaceTrust"]');
  }

  async press(key: string): Promise<void> {
    await this.page.keyboard.press(key);
  }

  async type(text: string): Promise<void> {
    await this.page.keyboard.type(text);
  }

  async trust(): Promise<void> {
    await this.restrictedMode().click();
    await this.button("Trust").click();
    await this.restrictedMode().waitFor({ state: "hidden" });
    await this.run("View: Close All Editors");
  }

  async open(file: string): Promise<void> {
    await this.run("File: Focus on Files Explorer");
    await this.page.getByRole("treeitem", { name: file }).first().dblclick();
    await this.page.locator(".tab.active").filter({ hasText: file }).waitFor();
  }

  /** Runs a command from the palette. */
  async run(command: string): Promise<void> {
    await retry(async (briefly) => {
      await this.press("F1");
      await this.input().fill(`>${command}`, briefly);
      await this.choice(command).click(briefly);
    });
  }

  async showProblems(): Promise<void> {
    await this.run("View: Focus Problems (Errors, Warnings, Infos)");
    await this.page.locator(".markers-panel").waitFor();
  }

  /** Only three show at once, and they cover the Problems panel. */
  async clearNotifications(): Promise<void> {
    await this.run("Notifications: Clear All Notifications");
  }

  async pick(label: string): Promise<void> {
    await this.choice(label).click();
  }

  async answer(title: string, text: string): Promise<void> {
    await this.prompt(title).waitFor();
    await this.input().fill(text);
    await this.press("Enter");
    await this.prompt(title).waitFor({ state: "hidden" });
  }

  /** Puts the cursor at the line's first word. */
  async goTo(line: number): Promise<void> {
    await this.press("F1");
    await this.input().fill(`:${line.toFixed()}`);
    await this.page.locator(".quick-input-list").getByText(`line ${line.toFixed()}`).click();
    await this.input().waitFor({ state: "hidden" });
    await this.press("End");
    await this.press("Home");
  }

  async hover(text: string): Promise<void> {
    await retry(async (briefly) => {
      await this.run("Show or Focus Hover");
      await this.page.locator(".monaco-hover").getByText(text).waitFor(briefly);
    });
  }

  async codeAction(title: string): Promise<void> {
    const action = this.page.locator(".action-widget .monaco-list-row").filter({ hasText: title });
    await retry(async (briefly) => {
      await this.press("Escape");
      await this.press("Control+.");
      await action.waitFor(briefly);
    });
    // The menu ignores the mouse until it has moved.
    await action.hover({ force: true });
    await action.click();
  }

  /** Chooses from the Squad submenu of the editor's context menu. */
  async contextMenu(title: string): Promise<void> {
    await this.press("Shift+F10");
    await this.page.getByRole("menuitem", { name: "Squad", exact: true }).hover();
    // A menu takes no click in its first moments.
    await this.page.getByRole("menuitem", { name: title }).click({ delay: 300 });
  }

  private input(): Locator {
    return this.page.locator(".quick-input-box input");
  }

  private choice(label: string): Locator {
    return this.page.locator(".quick-input-list").getByText(label, { exact: true }).first();
  }
}
