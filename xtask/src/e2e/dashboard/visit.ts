// A page that keeps note of all that it should not have done.

import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { type Page, variable } from "../../../../editors/vscode/e2e/browser.ts";
import * as home from "../../../../editors/vscode/e2e/home.ts";

const WIDE = { width: 1280, height: 900 };
const NARROW = { width: 390, height: 800 };

export class Visit {
  readonly page: Page;
  private readonly faults: string[] = [];
  private server?: ChildProcess;

  constructor(page: Page) {
    this.page = page;
    // Chromium reports each violation of the content policy here too.
    page.on("console", (message) => this.faults.push(`console: ${message.text()}`));
    page.on("pageerror", (error) => this.faults.push(`error: ${error.message}`));
  }

  /** Starts a dashboard in `~/folder`, and opens it. */
  async serve(folder: string, ...words: string[]): Promise<void> {
    const server = spawn("squad-host", ["dashboard", "--port", "0", ...words], {
      cwd: home.path(folder),
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.server = server;
    for await (const line of createInterface(server.stdout)) {
      await this.open(/http:\S+/.exec(line)?.[0] ?? line);
      return this.see("#status", "Live");
    }
    assert.fail("the dashboard did not start");
  }

  async open(url: string): Promise<void> {
    const own = [url, `${url.replace("http", "ws")}live`];
    const check = (request: { url(): string }) => {
      if (!own.includes(request.url())) this.faults.push(`request: ${request.url()}`);
    };
    this.page.on("request", check).on("websocket", check);
    await this.page.setViewportSize(WIDE);
    await this.page.goto(url);
  }

  async see(selector: string, text: string | RegExp): Promise<void> {
    await this.page.locator(selector, { hasText: text }).first().waitFor();
  }

  /** The first cell of each row that is shown. */
  rows(section: string): Promise<string[]> {
    return this.page.locator(`#${section} tbody tr:visible th`).allTextContents();
  }

  /** In both themes and at both widths, none of which may scroll sideways. */
  async photograph(name: string): Promise<void> {
    for (const [width, size] of Object.entries({ narrow: NARROW, wide: WIDE })) {
      await this.page.setViewportSize(size);
      for (const colorScheme of ["dark", "light"] as const) {
        await this.page.emulateMedia({ colorScheme });
        const path = `${variable("E2E_SCREENSHOTS")}/${name}-${width}-${colorScheme}.png`;
        // Hiding the caret would take a style, which the page forbids.
        await this.page.screenshot({ path, fullPage: true, caret: "initial" });
      }
      const used = await this.page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(used <= size.width, `the ${width} page scrolls sideways`);
    }
  }

  assertFaultless(): void {
    assert.deepEqual(this.faults, []);
  }

  async close(): Promise<void> {
    await this.page.close().finally(() => this.server?.kill());
  }
}
