// Takes new sections from the server, and changes the page in place so that focus and scroll stay.

const RETRY_MS = 2000;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const CALENDAR = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {Node} node */
function keyOf(node) {
  return node.nodeName + (node instanceof Element ? (node.getAttribute("data-key") ?? "") : "");
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element)) {
    old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  updateChildren(old, fresh);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function updateChildren(old, fresh) {
  const spare = Map.groupBy(old.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const kept = spare.get(keyOf(child))?.shift();
    if (kept) update(kept, child);
    return kept ?? child;
  });
  for (const gone of [...spare.values()].flat()) gone.remove();
  let next = old.firstChild;
  for (const child of children) {
    if (child === next) next = child.nextSibling;
    else old.insertBefore(child, next);
  }
}

/** @param {ParentNode} root */
function localiseTimes(root) {
  const today = new Date().toDateString();
  for (const element of root.querySelectorAll("time")) {
    const time = new Date(element.dateTime);
    if (Number.isNaN(time.getTime())) continue;
    element.textContent = (time.toDateString() === today ? CLOCK : CALENDAR).format(time);
  }
}

/** @param {Element[]} arrivals */
function announce(arrivals) {
  for (const arrival of arrivals) {
    arrival.animate({ backgroundColor: ["#7f82f040", "transparent"] }, 2500);
  }
  const announcer = document.querySelector("#announcer");
  const parts = [...(arrivals[0]?.querySelectorAll("strong, p") ?? [])];
  if (announcer && parts.length > 0) {
    announcer.textContent = parts.map((part) => part.textContent).join(": ");
  }
}

/** @param {string} html One section. */
function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("section");
  const old = fresh && document.getElementById(fresh.id);
  if (!old) return;
  localiseTimes(fresh);
  document.dispatchEvent(new CustomEvent("section", { detail: fresh }));
  const focused = document.activeElement;
  const known = new Set(old.querySelectorAll(".feed li"));
  update(old, fresh);
  // An element that had to move has lost the focus.
  if (focused instanceof HTMLElement && focused !== document.activeElement) {
    focused.focus({ preventScroll: true });
  }
  announce([...old.querySelectorAll(".feed li")].filter((entry) => !known.has(entry)));
}

/**
 * @param {string} words
 * @param {string} tone
 */
function say(words, tone) {
  const status = document.querySelector("#status");
  if (!status?.lastChild || status.textContent === words) return;
  status.className = `badge ${tone}`;
  status.lastChild.textContent = words;
}

function connect() {
  const socket = new WebSocket(`ws://${location.host}/live`);
  socket.addEventListener("open", () => say("Live", "good"));
  socket.addEventListener("message", ({ data }) => show(String(data)));
  socket.addEventListener("close", () => {
    say("Reconnecting", "warn");
    setTimeout(connect, RETRY_MS);
  });
}

localiseTimes(document);
connect();
