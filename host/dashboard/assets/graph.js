// Lights up a pattern or a project, with all that it is linked to.

/** @param {EventTarget | null} target */
function light(target) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  const node = target instanceof Element ? target.closest(".node") : null;
  if (!node) return;
  node.classList.add("lit");
  for (const link of document.querySelectorAll(`[data-ends~="${node.id}"]`)) {
    link.classList.add("lit");
    for (const end of link.getAttribute("data-ends")?.split(" ") ?? []) {
      document.getElementById(end)?.classList.add("lit");
    }
  }
}

document.addEventListener("pointerover", ({ target }) => light(target));
document.addEventListener("focusin", ({ target }) => light(target));
