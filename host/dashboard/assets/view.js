// What the reader chooses: the theme, and the order and filter of each table.

/**
 * @typedef {object} Choice
 * @property {string} words Rows must hold each of them.
 * @property {string} [group] Rows must belong to it.
 * @property {{ column: number, descending: boolean }} [order]
 */

/** @type {Map<string, Choice>} */
const choices = new Map();
const collator = new Intl.Collator(undefined, { numeric: true });

/** @param {Element} section */
function choiceOf(section) {
  const choice = choices.get(section.id) ?? { words: "" };
  choices.set(section.id, choice);
  return choice;
}

/**
 * A cell with no data goes last either way.
 * @param {HTMLTableElement} table
 * @param {NonNullable<Choice["order"]>} order
 */
function sort(table, { column, descending }) {
  table.querySelectorAll("thead th").forEach((heading, index) => {
    heading.ariaSort = index !== column ? null : descending ? "descending" : "ascending";
  });
  const rows = [...table.querySelectorAll("tbody tr")].map((row) => {
    const cell = row.children[column];
    return { row, value: cell?.getAttribute("data-value") ?? cell?.textContent ?? "" };
  });
  rows.sort(({ value: a }, { value: b }) => {
    if (!a || !b) return Number(!a) - Number(!b);
    return (Number(a) - Number(b) || collator.compare(a, b)) * (descending ? -1 : 1);
  });
  table.tBodies[0]?.append(...rows.map(({ row }) => row));
}

/** @param {Element} section */
function arrange(section) {
  const table = section.querySelector("table");
  if (!table) return;
  const choice = choiceOf(section);
  if (choice.order) sort(table, choice.order);

  const buttons = [...section.querySelectorAll("button[data-group]")];
  const pressed = buttons.find((button) => button.getAttribute("data-group") === choice.group);
  for (const button of buttons) button.ariaPressed = String(button === pressed);

  const words = choice.words.toLowerCase().split(/\s+/);
  for (const row of table.querySelectorAll("tbody tr")) {
    const names = [...row.querySelectorAll("th, .words")].map((cell) => cell.textContent);
    const text = names.join(" ").toLowerCase();
    const isInGroup = !pressed || row.getAttribute("data-group") === choice.group;
    row.toggleAttribute("hidden", !isInGroup || !words.every((word) => text.includes(word)));
  }
  const hasRows = table.querySelector("tbody tr:not([hidden])") !== null;
  section.querySelector(".no-match")?.toggleAttribute("hidden", hasRows);
}

function switchTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

document.querySelector("#theme")?.addEventListener("click", switchTheme);

document.addEventListener("click", ({ target }) => {
  const button = target instanceof Element ? target.closest("button") : null;
  const section = button?.closest("section");
  if (!button || !section) return;
  const choice = choiceOf(section);
  const heading = button.closest("th");
  if (heading) {
    const isNumbers = !heading.classList.contains("words");
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : isNumbers;
    choice.order = { column: heading.cellIndex, descending };
  } else {
    choice.group = choice.group === button.dataset.group ? undefined : button.dataset.group;
  }
  arrange(section);
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement)) return;
  const section = target.closest("section");
  if (!section) return;
  choiceOf(section).words = target.value;
  arrange(section);
});

// live.js announces each new section before it is shown.
document.addEventListener("section", (event) => {
  if (event instanceof CustomEvent && event.detail instanceof Element) arrange(event.detail);
});
