// The calls to the server.

/**
 * @typedef {{fileMegabytes: number, idleMinutes: number, options: Record<string, string>}} About
 * @typedef {{type: string, name: string, suffix: string, use?: string, isPicture: boolean}} Format
 * @typedef {{id: string, name: string}} ResultFile
 * @typedef {{overview: string, lines: string[], weight: number, skips: boolean, file?: ResultFile}} Outcome
 * @typedef {{overview: string, lines: string[]}} Differences
 * @typedef {{signal: AbortSignal, show: (fraction: number) => void}} Watch
 *
 * @typedef {object} Contents
 * @property {string} records
 * @property {string[][]} facts
 * @property {string[]} damage
 * @property {string[]} notes
 * @property {number} duplicateCount
 * @property {boolean} hasPositions
 * @property {string[]} columns
 * @property {string[][]} rows
 * @property {string[][]} fields
 * @property {string[][]} edits
 * @property {Format[]} formats
 *
 * @typedef {object} Order
 * @property {string[][]} items
 * @property {boolean} salvages
 * @property {boolean} isUnique
 * @property {string[]} edits
 * @property {Record<string, string>} options
 * @property {string} [type]
 */

const UNREACHABLE = "The server does not answer. Start it again, and then reload this page.";

/** Ferry's own word on why some work cannot be done, as against a failure of the server. */
export class WorkError extends Error {}

/** @returns {Promise<About>} */
export async function about() {
  return (await fetch("about")).json();
}

/**
 * Only XMLHttpRequest tells how far an upload is.
 * @param {Blob} content
 * @param {string | undefined} name Something that was pasted has none.
 * @param {Watch} watch
 * @returns {Promise<string>} The file's id.
 */
export function upload(content, name, watch) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", "files");
    request.responseType = "json";
    if (name !== undefined) request.setRequestHeader("X-File-Name", encodeURIComponent(name));
    request.upload.onprogress = (event) => watch.show(event.loaded / (event.total || 1));
    request.onload = () => {
      if (request.response?.id) resolve(request.response.id);
      else reject(new Error(request.response?.error ?? UNREACHABLE));
    };
    request.onerror = () => reject(new Error(`${name ?? "That"} could not be sent. If it is a folder, add its files.`));
    request.onabort = () => reject(watch.signal.reason);
    watch.signal.addEventListener("abort", () => request.abort());
    request.send(content);
  });
}

/** @param {string} id */
export function remove(id) {
  // If this fails, the server removes the file once it has been idle.
  fetch(`files/${id}`, { method: "DELETE", keepalive: true }).catch(() => undefined);
}

/**
 * @template Result
 * @param {"survey" | "rehearse" | "convert" | "compare"} work
 * @param {Order} order
 * @param {Watch} watch
 * @returns {Promise<Result>}
 */
export async function ask(work, order, watch) {
  try {
    const response = await fetch(work, { method: "POST", body: JSON.stringify(order), signal: watch.signal });
    if (!response.ok || !response.body) throw new Error((await response.json()).error);
    for await (const line of lines(response.body)) {
      const news = JSON.parse(line);
      if ("error" in news) throw new WorkError(news.error);
      if ("result" in news) return news.result;
      watch.show(news.progress);
    }
  } catch (error) {
    // That is how fetch says that the connection has failed.
    if (!(error instanceof TypeError)) throw error;
  }
  throw new Error(UNREACHABLE);
}

/**
 * @param {ReadableStream<Uint8Array>} body
 * @returns {AsyncGenerator<string>}
 */
async function* lines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const parts = (rest + piece.value).split("\n");
    rest = parts.pop() ?? "";
    yield* parts;
  }
}
