// The form in which records are merged, edited and stripped of fields. All of its entries come from the server.

import { input, make, part, plainName } from "./elements.js";

/** @param {Record<string, string>} options What each is for, by its name. */
export function showOptions(options) {
  const rows = Object.keys(options).sort().map((name) => {
    const value = make("input", { type: "text", name, id: `option-${name}` });
    const label = make("label", { class: "choice", for: value.id }, words(name, options[name]));
    return make("div", { class: "setting" }, label, value);
  });
  part("options").replaceChildren(...rows);
}

/**
 * What has been chosen stays so, since someone who adds a file must not share a field that they have left out.
 * @param {import("./server.js").Contents} contents
 */
export function showChanges(contents) {
  const count = contents.duplicateCount;
  part("unique-row").hidden = count === 0;
  part("unique-words").textContent = `Merge ${count.toLocaleString("en")} duplicate${count === 1 ? "" : "s"}`;
  update(part("fields"), contents.fields, ([name, title]) => {
    // A title that only repeats the name says nothing.
    const repeats = title.toLowerCase().includes(name.toLowerCase());
    return choice(name, plainName(name), repeats ? "" : title);
  });
  update(part("edits"), contents.edits, ([name, help, example]) => {
    const row = make("div", { class: "setting" }, choice(name, name, help));
    const value = make("input", { type: "text", placeholder: `such as ${example}`, "aria-label": `Value for ${name}` });
    if (example) row.append(value);
    return row;
  });
  part("edits-group").hidden = part("edits").childElementCount === 0;
  part("fields-group").hidden = part("fields").childElementCount === 0;
}

/** Forgets all that was chosen. */
export function resetChanges() {
  /** @type {HTMLFormElement} */ (part("changes")).reset();
  part("fields").replaceChildren();
  part("edits").replaceChildren();
  part("unique-row").hidden = part("edits-group").hidden = part("fields-group").hidden = true;
}

/** @returns {{isUnique: boolean, edits: string[], options: Record<string, string>}} */
export function chosenChanges() {
  const boxes = checked(part("edits")).sort((one, other) => Number(one.dataset.turn) - Number(other.dataset.turn));
  const edits = boxes.map((box) => {
    const value = valueBeside(box);
    return value ? `${box.value}=${value.value.trim()}` : box.value;
  });
  const dropped = checked(part("fields")).map((box) => box.value);
  if (dropped.length > 0) edits.push(`drop=${dropped.join(",")}`);
  const given = [...part("options").querySelectorAll("input")].filter((option) => option.value.trim());
  const options = Object.fromEntries(given.map((option) => [option.name, option.value.trim()]));
  return { isUnique: input("unique").checked, edits, options };
}

/**
 * Edits run in the order in which they were chosen.
 * Typing a value chooses its edit, and choosing an edit that lacks its value asks for that.
 * @param {HTMLInputElement} changed
 */
export function completeChoice(changed) {
  const box = changed.closest(".setting")?.querySelector("input");
  const value = box && valueBeside(box);
  if (box && (changed === box || !box.checked)) box.dataset.turn = String(performance.now());
  if (!box || !value || box === value) return;
  if (changed === value) box.checked = value.value.trim() !== "";
  else if (box.checked && !value.value.trim()) value.focus();
}

/**
 * @param {HTMLInputElement} box
 * @returns {HTMLInputElement | null}
 */
function valueBeside(box) {
  return box.closest(".setting")?.querySelector("input[type=text]") ?? null;
}

/**
 * @param {Element} group
 * @returns {HTMLInputElement[]}
 */
function checked(group) {
  return [...group.querySelectorAll("input")].filter((box) => box.checked);
}

/**
 * Gives a group a row for each entry, and keeps the rows that are chosen.
 * @param {HTMLElement} group
 * @param {string[][]} entries Each starts with its name.
 * @param {(entry: string[]) => Element} makeRow
 */
function update(group, entries, makeRow) {
  const chosen = new Map([...group.children].flatMap((row) => checked(row).map((box) => [box.value, row])));
  const rows = entries.map((entry) => chosen.get(entry[0]) ?? makeRow(entry));
  group.replaceChildren(...new Set([...rows, ...chosen.values()]));
}

/**
 * @param {string} value
 * @param {string} title
 * @param {string} help
 */
function choice(value, title, help) {
  return make("label", { class: "choice" }, make("input", { type: "checkbox", value }), words(title, help));
}

/**
 * @param {string} title
 * @param {string} help
 */
function words(title, help) {
  return make("span", {}, title, make("small", {}, help));
}
