// The bar at the bottom, which shows the work at hand and can cancel it.

import { part } from "./elements.js";

/** Work that is done sooner than this shows no bar. */
const MOMENT_MS = 250;
const NOTICE_MS = 6000;

/** @type {AbortController | undefined} */
let current;
/** @type {(() => void) | undefined} */
let repeatCancelled;

/**
 * Runs some work in the place of any other, and shows its error.
 * @param {(step: (words: string) => import("./server.js").Watch) => Promise<string | void>} work May return a notice.
 * @returns {Promise<void>}
 */
export async function run(work) {
  current?.abort();
  const own = (current = new AbortController());
  const bar = /** @type {HTMLProgressElement} */ (part("progress"));
  let words = "";
  let isLong = false;
  const timer = setTimeout(() => {
    isLong = true;
    if (current === own) show(words, "cancel");
  }, MOMENT_MS);
  repeatCancelled = () => void run(work);
  part("error").hidden = true;
  part("drop").after(part("error"));
  document.body.dataset.state = "working";
  show("");

  let notice = "";
  try {
    const result = await work((step) => {
      own.signal.throwIfAborted();
      words = step;
      bar.removeAttribute("value");
      if (isLong) show(words, "cancel");
      return { signal: own.signal, show: (fraction) => fraction > 0 && (bar.value = fraction) };
    });
    notice = result ?? "";
  } catch (error) {
    if (!own.signal.aborted) showError(error instanceof Error ? error.message : String(error));
  }
  clearTimeout(timer);
  if (current !== own) return;
  document.body.dataset.state = "idle";
  if (own.signal.aborted) return show("Cancelled.", "resume");
  show(notice);
  setTimeout(() => current === own && show(""), NOTICE_MS);
}

/** @param {string} message */
function showError(message) {
  // The page has a box for an edit's value, where the command line has its name and an equals sign.
  part("error").textContent = message.replace(/an example is \w+=/, "an example is ");
  const setting = document.activeElement?.closest(".setting");
  if (setting) setting.after(part("error"));
  part("error").hidden = false;
  part("error").scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} words
 * @param {"cancel" | "resume"} [button]
 */
function show(words, button) {
  const hadFocus = part("status").contains(document.activeElement);
  part("status-words").textContent = words;
  part("progress").hidden = button !== "cancel";
  part("cancel").hidden = button !== "cancel";
  part("resume").hidden = button !== "resume";
  if (hadFocus && button) part(button).focus();
}

part("cancel").addEventListener("click", () => current?.abort());
part("resume").addEventListener("click", () => repeatCancelled?.());
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !part("cancel").hidden) current?.abort();
});
