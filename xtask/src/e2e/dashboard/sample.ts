// Made-up records, the same in every run but for their dates.

import * as home from "../../../../editors/vscode/e2e/home.ts";

export const MARKUP = "<img src=x onerror=alert(1)>";

const PROJECTS = ["storefront", "billing", "search", "mobile-app", "warehouse", "auth", "docs"];
const REVIEWERS = ["jared", "father-christmas", "stevey", "pm-cory", "nando"];
const CLASSES = ["sql-injection", "n-plus-one", "contrast", "missing-test", "null-safety", "xss"];
const VERDICTS = ["APPROVE", "APPROVE", "CONDITIONAL_APPROVE", "REVISE", "BLOCK"];
const PATTERNS = [
  ["Type safety", "A type is declared twice, and the copies diverge. A cast hides the mismatch."],
  ["Unimplemented features", "What the plan promised is a stub, or is never wired up."],
  ["Null safety", "A lookup is assumed to succeed, and `None` reaches the caller."],
] as const;
const DAY_MS = 86_400_000;

let seed = 1;

/** From 0 to below `end`, the small ones more often. */
function draw(end: number): number {
  seed = (seed * 48271) % 2147483647;
  return Math.floor(end * (seed / 2147483647) ** 1.6);
}

function names(stems: string[], count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const round = Math.floor(index / stems.length);
    return `${stems[index % stems.length] ?? ""}${round ? `-${round.toFixed()}` : ""}`;
  });
}

export function logOf(root: string, project: string): string {
  return `${root}/${project}/.review-squad/${project}/squad-metrics.jsonl`;
}

export function line(event: string, detail: object, daysAgo = 0): string {
  const ts = new Date(Date.now() - daysAgo * DAY_MS).toISOString();
  return `${JSON.stringify({ ts, event, command: "/review", detail })}\n`;
}

function review(daysAgo: number, classes: string[]): string {
  let lines = line("command-invoked", { file_count: 1 + draw(12) }, daysAgo);
  for (let left = draw(4); left > 0; left--) {
    const reviewer = REVIEWERS[draw(REVIEWERS.length)];
    const finding = {
      finding_class: classes[draw(classes.length)],
      fingerprint: seed.toString(16),
      finding: "The value is used before it is checked",
    };
    lines += line("finding-raised", { ...finding, reviewer }, daysAgo);
    if (draw(25) > 0) continue;
    lines += line("finding-overturned", { ...finding, overturned_reviewer: reviewer }, daysAgo);
  }
  const verdict = VERDICTS[draw(VERDICTS.length)];
  return lines + line("verdict", { verdict, cost_usd: 0.04 + draw(40) / 100 }, daysAgo);
}

/** Projects below `~/root`, and a pattern library in that folder. */
export function generate(root: string, size: { projects: number; classes: number; days: number }) {
  const [projects, classes] = [names(PROJECTS, size.projects), names(CLASSES, size.classes)];
  const logs = projects.map(() => "");
  for (let day = size.days - 1; day >= 0; day--) {
    for (let left = day % 7 > 4 ? draw(4) : 7 + draw(14); left > 0; left--) {
      const index = draw(logs.length);
      logs[index] = (logs[index] ?? "") + review(day + left / 50, classes);
    }
  }
  projects.forEach((project, index) => home.write(logOf(root, project), logs[index] ?? ""));
  const sections = PATTERNS.map(([title, text], index) => {
    const citing = projects.filter((_, place) => (place + index) % (index + 2) !== 1);
    const seen = citing.map((project) => `- \`${project}\` (2026-11-02) — found in two handlers\n`);
    const classification = "**Classification:** BLOCKER";
    return `## ${title}\n\n**Pattern:** ${text}\n\n**Seen in:**\n${seen.join("")}\n${classification}\n`;
  });
  home.write(`${root}/squad-patterns/recurring-blockers.md`, sections.join("\n"));
}
