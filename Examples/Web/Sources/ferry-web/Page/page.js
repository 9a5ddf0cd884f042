// The files that have been added, and what happens when the user does something.

import { chosenChanges, completeChoice, resetChanges, showChanges, showOptions } from "./changes.js";
import { showContents, showPicture } from "./contents.js";
import { input, make, part } from "./elements.js";
import { checkFormats, listFormats } from "./formats.js";
import { about, ask, remove, upload, WorkError } from "./server.js";
import { run } from "./status.js";

/**
 * @typedef {import("./server.js").Outcome} Outcome
 * @typedef {(words: string) => import("./server.js").Watch} Step
 * @typedef {{title: string, name?: string, forms: Blob[]}} Arrival A file, or the forms of something that was pasted.
 */

const BYTES_PER_MEGABYTE = 1e6;
const LONGEST_TITLE = 30;

const limits = await about();
/** @type {{title: string, ids: string[]}[]} */
let items = [];
/** @type {Arrival[]} Those that are yet to be sent. */
const arrivals = [];
/** @type {import("./server.js").Contents | undefined} */
let contents;
let salvages = false;
/** @type {string | undefined} The file of the latest download. */
let savedId;

/** @returns {import("./server.js").Order} */
function order() {
  return { items: items.map((item) => item.ids), salvages, ...chosenChanges() };
}

/** @param {Arrival[]} added */
function add(added) {
  if (added.length === 0) return;
  arrivals.push(...added);
  run(async (step) => {
    try {
      while (arrivals.length > 0) await sendArrival(step);
    } finally {
      showItems();
    }
    await survey(step);
    part("records").focus({ preventScroll: true });
  });
}

/** @param {Step} step */
async function sendArrival(step) {
  const { title, name, forms } = arrivals[0];
  const watch = step(`Sending ${title}…`);
  try {
    if (forms.some((form) => form.size > limits.fileMegabytes * BYTES_PER_MEGABYTE)) {
      const most = `${limits.fileMegabytes} MB`;
      throw new Error(`${title} has more than the ${most} that this server takes. Use the ferry command for it.`);
    }
    items.push({ title, ids: await Promise.all(forms.map((form) => upload(form, name, watch))) });
  } catch (error) {
    if (!watch.signal.aborted) arrivals.splice(0);
    throw error;
  }
  arrivals.shift();
}

function showItems() {
  const rows = items.map((item) => {
    const button = make("button", { type: "button", "aria-label": `Remove ${item.title}` }, "✕");
    button.addEventListener("click", () => {
      item.ids.forEach(remove);
      items = items.filter((other) => other !== item);
      showItems();
      part("choose").focus();
      run(survey);
    });
    return make("li", {}, item.title, button);
  });
  part("files").replaceChildren(...rows);
  part("drop").classList.toggle("filled", items.length > 0);
  part("choose").classList.toggle("primary", items.length === 0);
  part("choose").textContent = items.length === 0 ? "Choose files" : "Add files";
  part("compare").hidden = items.length !== 2;
  salvages = false;
}

/** @param {Step} step */
async function survey(step) {
  for (const id of ["contents", "saving", "damage", "differences"]) part(id).hidden = true;
  showPicture();
  contents = undefined;
  // An option may be what makes a file readable.
  part("changes").hidden = items.length === 0;
  if (items.length === 0) return resetChanges();
  contents = /** @type {import("./server.js").Contents} */ (await ask("survey", order(), step("Reading…")));
  showContents(contents);
  showChanges(contents);
  await offer(step);
}

/**
 * Shows what the files can become, with the changes that are chosen.
 * @param {Step} step
 */
async function offer(step) {
  if (!contents) return survey(step);
  part("damage").hidden = salvages || contents.damage.length === 0;
  if (!part("damage").hidden) return;
  const picture = contents.hasPositions ? contents.formats.find((format) => format.isPicture) : undefined;
  listFormats(contents.formats, save);
  if (picture) {
    // Nothing may be left to draw. The list says why.
    const drawn = await ask("convert", { ...order(), type: picture.type }, step("Drawing…")).catch((error) => {
      if (!(error instanceof WorkError)) throw error;
    });
    showPicture(/** @type {Outcome | undefined} */ (drawn)?.file?.id);
  }
  await checkFormats(order(), step);
}

/** @param {import("./server.js").Format} format */
function save(format) {
  run(async (step) => {
    /** @type {Outcome} */
    const outcome = await ask("convert", { ...order(), type: format.type }, step(`Making the ${format.name}…`));
    if (savedId) remove(savedId);
    savedId = outcome.file?.id;
    make("a", { href: `files/${savedId}`, download: "" }).click();
    await checkFormats(order(), step);
    return `Saved ${outcome.file?.name}. Ferry ${outcome.overview}.`;
  });
}

/**
 * @param {DataTransfer | null} offered
 * @returns {Arrival[]}
 */
function arrivalsIn(offered) {
  if (!offered) return [];
  if (offered.files.length > 0) return arrivalsOf(offered.files);
  const types = offered.types.filter((type) => type.startsWith("text/") && offered.getData(type).trim());
  const forms = types.map((type) => new Blob([offered.getData(type)], { type: `${type};charset=utf-8` }));
  return forms.length === 0 ? [] : [{ title: titleOfText(offered.getData("text/plain")), forms }];
}

/** @param {FileList} files */
function arrivalsOf(files) {
  return [...files].map((file) => ({ title: file.name, name: file.name, forms: [file] }));
}

/** @param {string} text */
function titleOfText(text) {
  const letters = [...text.trim().split("\n")[0]];
  return `“${letters.slice(0, LONGEST_TITLE).join("")}${letters.length > LONGEST_TITLE ? "…" : ""}”`;
}

part("choose").addEventListener("click", () => input("picker").click());
input("picker").addEventListener("change", () => {
  add(arrivalsOf(input("picker").files ?? new DataTransfer().files));
  input("picker").value = "";
});
input("paste").addEventListener("keydown", (event) => {
  const text = input("paste").value.trim();
  if (event.key !== "Enter" || !text) return;
  add([{ title: titleOfText(text), forms: [new Blob([text], { type: "text/plain;charset=utf-8" })] }]);
  input("paste").value = "";
});
document.addEventListener("paste", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.type === "text" && event.target.id !== "paste") return;
  event.preventDefault();
  add(arrivalsIn(event.clipboardData));
});
for (const name of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(name, (event) => {
    event.preventDefault();
    part("drop").classList.toggle("over", name === "dragover");
  });
}
document.addEventListener("drop", (event) => add(arrivalsIn(event.dataTransfer)));

part("changes").addEventListener("submit", (event) => event.preventDefault());
part("changes").addEventListener("change", (event) => {
  const changed = /** @type {HTMLInputElement} */ (event.target);
  completeChoice(changed);
  run(part("options").contains(changed) ? survey : offer);
});
part("salvage").addEventListener("click", async () => {
  salvages = true;
  await run(offer);
  part("saving-title").focus();
});
part("rare-group").addEventListener("toggle", () => run((step) => checkFormats(order(), step)));
part("compare").addEventListener("click", () =>
  run(async (step) => {
    /** @type {import("./server.js").Differences} */
    const differences = await ask("compare", order(), step("Comparing…"));
    part("differences-title").textContent = `From ${items[0].title} to ${items[1].title}`;
    part("differences-overview").textContent = differences.overview;
    part("differences-lines").textContent = differences.lines.join("\n");
    part("differences").hidden = false;
    part("differences-title").focus();
  }),
);
// Someone who has left has no more use for their files. A page that the browser has kept starts anew.
addEventListener("pagehide", () => {
  for (const id of [...items.flatMap((item) => item.ids), savedId]) if (id) remove(id);
  showPicture();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

showOptions(limits.options);
resetChanges();
part("limits").textContent =
  `Files of up to ${limits.fileMegabytes} MB go to the computer that serves this page, and nowhere else. ` +
  `It forgets them when you leave, or after ${limits.idleMinutes} minutes without use.`;
document.body.dataset.state = "idle";
