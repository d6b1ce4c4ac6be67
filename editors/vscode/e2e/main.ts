// Opens code-server in Chromium and takes the steps. `cargo xtask e2e vscode` runs it.

import { launch, variable } from "./browser.ts";
import * as home from "./home.ts";
import { plantWorkspaceSettings, STEPS } from "./steps.ts";
import { PATIENCE_MS, Workbench } from "./workbench.ts";

async function main(): Promise<void> {
  const screenshots = variable("E2E_SCREENSHOTS");
  plantWorkspaceSettings();
  const browser = await launch();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 860 } });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(`${variable("E2E_URL")}/?folder=${encodeURIComponent(home.path("shop"))}`);
    const code = new Workbench(page);
    for (const { name, claim, check } of STEPS) {
      const started = Date.now();
      try {
        await check(code);
      } catch (error) {
        await page.screenshot({ path: `${screenshots}/failure.png` });
        throw new Error(`FAILED vscode: ${claim}`, { cause: error });
      }
      await page.screenshot({ path: `${screenshots}/${name}.png`, animations: "disabled" });
      console.log(`ok vscode: ${claim} (${((Date.now() - started) / 1000).toFixed()} s)`);
      await code.clearNotifications();
    }
  } finally {
    await browser.close();
  }
}

await main();
