// The list of formats, each with what it would lose.

import { fillList, make, part, plainName } from "./elements.js";
import { ask, WorkError } from "./server.js";

/**
 * @typedef {import("./server.js").Format} Format
 * @typedef {import("./server.js").Outcome} Outcome
 * @typedef {{format: Format, element: HTMLElement, outcome?: Outcome, failure?: string}} Row
 */

/** How many of the common formats stand above the fold. */
const MOST_SHOWN = 8;
/** If checking takes longer, the list is shown meanwhile. */
const PATIENCE_MS = 1500;

/** @type {Row[]} */
let rows = [];
let isOrdered = false;

/**
 * Starts a list of which nothing has been checked.
 * @param {Format[]} formats The most faithful first.
 * @param {(format: Format) => void} save
 */
export function listFormats(formats, save) {
  rows = formats.map((format) => {
    const button = make("button", { type: "button", "aria-label": `Download as ${format.name}` }, "Download");
    button.addEventListener("click", () => save(format));
    const name = format.name.replace(/^[a-z](?![A-Z])/, (initial) => initial.toUpperCase());
    const title = make("h3", {}, name, make("small", {}, `.${format.suffix}`));
    if (format.use) title.append(make("span", {}, `for ${format.use}`));
    const parts = [title, make("p", { class: "verdict" }, "Not checked yet"), make("ul", { class: "lines" }), button];
    return { format, element: make("li", { class: "format", "data-type": format.type }, ...parts) };
  });
  isOrdered = false;
}

/**
 * Asks what each format that can be seen would lose.
 * @param {import("./server.js").Order} order
 * @param {(words: string) => import("./server.js").Watch} step
 */
export async function checkFormats(order, step) {
  const own = rows;
  const isUnfolded = /** @type {HTMLDetailsElement} */ (part("rare-group")).open;
  const rare = isUnfolded ? own.filter((row) => !row.format.use) : [];
  const wanted = [...own.filter((row) => row.format.use), ...rare];
  const isNew = own.some((row) => row.format.use && !row.outcome && !row.failure);
  const timer = setTimeout(() => own === rows && arrange(), PATIENCE_MS);
  try {
    for (const row of wanted.filter((row) => !row.outcome && !row.failure)) {
      const watch = step(`Checking the ${row.format.name}…`);
      try {
        row.outcome = await ask("rehearse", { ...order, type: row.format.type }, watch);
      } catch (error) {
        if (!(error instanceof WorkError)) throw error;
        row.failure = error.message;
      }
      showVerdict(row, order.edits.length > 0);
    }
  } finally {
    clearTimeout(timer);
    // A list that was shown early gets its order at last, unless the user's hand is on it.
    if (own === rows && isNew && !part("saving").matches(":hover, :focus-within")) isOrdered = false;
    if (own === rows) arrange();
  }
  const best = own.find((row) => row.element === part("formats").firstElementChild)?.outcome;
  const isChanged = order.isUnique || order.edits.length > 0;
  const dropped = order.edits.filter((edit) => edit.startsWith("drop=")).flatMap((edit) => edit.slice(5).split(","));
  const without = dropped.length > 0 ? ` Left out of all: ${dropped.map(plainName).join(", ")}.` : "";
  part("trial").textContent = isChanged && best ? `With your changes, Ferry ${best.overview}.${without}` : "";
  // What stops every format, such as an edit without its value, is said once.
  if (wanted.length > 0 && wanted.every((row) => row.failure)) {
    part("saving").hidden = true;
    throw new Error(wanted[0].failure);
  }
}

/**
 * @param {Row} row
 * @param {boolean} isEdited
 */
function showVerdict({ element, outcome, failure }, isEdited) {
  const [, verdict, lines, button] = /** @type {HTMLElement[]} */ ([...element.children]);
  if (!outcome) verdict.textContent = "Not possible for these files";
  else if (outcome.weight === 0) verdict.textContent = isEdited ? "✓ Keeps everything else" : "✓ Keeps everything";
  else verdict.textContent = outcome.skips ? "Leaves some things out" : "Loses or changes some details";
  verdict.classList.toggle("whole", outcome?.weight === 0);
  fillList(lines, outcome?.lines ?? [failure ?? ""]);
  button.hidden = !outcome;
}

/** Puts the rows into the page, once: the best first, and those that are rare or impossible below the fold. */
function arrange() {
  if (isOrdered) return;
  isOrdered = true;
  const common = rows.filter((row) => row.format.use && !row.failure);
  const isChecked = common.every((row) => row.outcome);
  // The server's order is by what a format can hold at all, and the outcomes are of these very files.
  if (isChecked) common.sort((one, other) => (one.outcome?.weight ?? 0) - (other.outcome?.weight ?? 0));
  const shown = isChecked ? common.slice(0, MOST_SHOWN) : common;
  const folded = rows.filter((row) => !shown.includes(row));
  for (const row of rows) row.element.querySelector("button")?.classList.toggle("primary", row === shown[0]);
  part("formats").replaceChildren(...shown.map((row) => row.element));
  part("rare-formats").replaceChildren(...folded.map((row) => row.element));
  part("rare-group").hidden = folded.length === 0;
  part("saving").hidden = false;
}
