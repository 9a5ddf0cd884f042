// What is in the files.

import { fillList, make, part, plainName } from "./elements.js";
import { remove } from "./server.js";

/** @type {string | undefined} */
let pictureId;

/** @param {import("./server.js").Contents} contents */
export function showContents(contents) {
  part("records").textContent = contents.records;
  part("facts").replaceChildren(
    ...contents.facts.map(([label, text]) => make("div", {}, make("dt", {}, label), make("dd", {}, text))),
  );
  fillList(part("notes"), contents.notes);
  fillList(part("damage-lines"), contents.damage);
  const head = make("tr", {}, ...contents.columns.map((name) => make("th", { scope: "col" }, plainName(name))));
  const rows = contents.rows.map((cells) => make("tr", {}, ...cells.map((text) => make("td", { title: text }, text))));
  const caption = make("caption", {}, "The start of your files, before any change");
  part("table").replaceChildren(caption, make("thead", {}, head), make("tbody", {}, ...rows));
  part("contents").hidden = false;
}

/** @param {string} [id] The picture's file, if there is one. */
export function showPicture(id) {
  if (pictureId) remove(pictureId);
  pictureId = id;
  part("picture").hidden = !id;
  if (id) part("picture").setAttribute("src", `files/${id}`);
}
