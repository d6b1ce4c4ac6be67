// Takes the steps, each in a new page. `cargo xtask e2e dashboard` runs it.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

import { launch, variable } from "../../../../editors/vscode/e2e/browser.ts";
import * as home from "../../../../editors/vscode/e2e/home.ts";
import { generate, line, logOf, MARKUP } from "./sample.ts";
import { Visit } from "./visit.ts";

const STEPS: Record<string, (visit: Visit) => Promise<void>> = {
  async "an empty page fills as a review runs in another process"(visit) {
    await visit.serve("shop");
    await visit.see("h1", "No reviews yet");
    await visit.photograph("empty");
    const review = spawnSync("squad-host", ["review"], { cwd: home.path("shop") });
    assert.ok(review.status === 0 || review.status === 1, review.stderr.toString());
    await visit.see(".feed li", /Verdict: .*shop/);
    await visit.see(".tiles .figure", /^1$/);
    assert.deepEqual(await visit.rows("projects"), ["shop"]);
    await visit.photograph("first");
  },

  async "tables sort and filter, and the graph lights up, from the keyboard"(visit) {
    const { page } = visit;
    await visit.serve("team", ".");
    await visit.photograph("team");
    const byReviews = await visit.rows("projects");
    await page.getByRole("button", { name: "Project", exact: true }).press("Enter");
    assert.deepEqual(await visit.rows("projects"), byReviews.sort());
    await page.getByLabel("Filter projects").pressSequentially("BILL");
    assert.deepEqual(await visit.rows("projects"), ["billing"]);
    await page.locator("button[data-group=jared]").press("Space");
    await page.getByLabel("Filter classes").pressSequentially("sql");
    assert.deepEqual(await visit.rows("reviewers"), ["sql-injection"]);
    await page.locator("a.node").first().focus();
    assert.equal(await page.locator("path.lit").count(), 4);
    await page.locator("#theme").press("Enter");
    assert.equal(await page.locator("html").getAttribute("data-theme"), "dark");
    await visit.photograph("chosen");
  },

  async "with years of 100 projects, an event keeps focus, scroll and choices"(visit) {
    const { page } = visit;
    await visit.serve("company", ".", "--period", "all");
    assert.equal((await visit.rows("projects")).length, 100);
    assert.equal((await visit.rows("reviewers")).length, 300);
    await visit.photograph("company");
    await page.locator("summary").first().click();
    await page.getByLabel("Filter classes").fill("jared");
    await page.getByRole("button", { name: "Class", exact: true }).press("Enter");
    await page.locator("#reviewers .scroll").evaluate((box) => box.scrollTo(0, 700));
    const state = async () => ({
      rows: await visit.rows("reviewers"),
      open: await page.locator("details[open]").count(),
      focus: await page.locator(":focus").textContent(),
      scroll: await page.locator("#reviewers .scroll").evaluate((box) => [box.scrollTop, scrollY]),
    });
    const before = await state();
    const raised = line("finding-raised", { reviewer: "stevey", finding_class: MARKUP });
    appendFileSync(home.path(logOf("company", "search")), raised);
    await visit.see(".feed li", MARKUP);
    await page.locator("#reviewers th", { hasText: "<img" }).waitFor({ state: "attached" });
    assert.deepEqual(await state(), before);
    assert.equal(await page.locator("img").count(), 0);
  },

  async "the export works from a file, and asks for nothing"(visit) {
    const overturn = { overturned_reviewer: "jared", finding_class: `</script>${MARKUP}` };
    appendFileSync(home.path(logOf("team", "docs")), line("finding-overturned", overturn));
    execFileSync("squad-host", ["dashboard", ".", "--export", "../team.html"], {
      cwd: home.path("team"),
    });
    await visit.open(pathToFileURL(home.path("team.html")).href);
    await visit.see("#timeline figure", "Reviews by verdict");
    await visit.photograph("export");
    await visit.page.getByLabel("Filter classes").fill("onerror");
    assert.deepEqual(await visit.rows("reviewers"), [`</script>${MARKUP.replaceAll(" ", "-")}`]);
  },
};

async function main(): Promise<void> {
  generate("team", { projects: 7, classes: 6, days: 30 });
  generate("company", { projects: 100, classes: 60, days: 1100 });
  const browser = await launch();
  try {
    for (const [claim, step] of Object.entries(STEPS)) {
      const visit = new Visit(await browser.newPage());
      try {
        await step(visit);
        visit.assertFaultless();
      } catch (error) {
        const path = `${variable("E2E_SCREENSHOTS")}/failure.png`;
        await visit.page.screenshot({ path, fullPage: true });
        throw new Error(`FAILED dashboard: ${claim}`, { cause: error });
      } finally {
        await visit.close();
      }
      console.log(`ok dashboard: ${claim}`);
    }
  } finally {
    await browser.close();
  }
}

await main();
