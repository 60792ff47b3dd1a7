// Calls to the server. A refusal becomes an Error with its `status`, and a sentence for someone at a page.
import { find } from "../../page/assets/dom.js";

export const UNREACHABLE = "The server cannot be reached: it has stopped, or the network is down.";
const NO_TOKEN = "The server needs its token again: reload the page to enter it.";
const FOR_THE_TERMINAL = /(?:^|\s)--[a-z]|`|\bpip install|\bEARMARK_|\bearmark (?:serve|models|run|transcribe)\b/;

/** The server's lines are also the command's, and often end in advice on what to type. */
export function forPage(line) {
  const [cause, ...clauses] = line.split(/(?=[;:] )/);
  const advice = clauses.findIndex((clause) => FOR_THE_TERMINAL.test(clause));
  const kept = [cause, ...clauses.slice(0, advice < 0 ? undefined : advice)].join("");
  const plain = kept.replace(/(?<=^|\s)--([a-z][a-z-]*)/g, (_, option) => option.replaceAll("-", " "));
  return asSentence(plain);
}

/** A file's name at the start keeps its case. */
export function asSentence(line) {
  const opened = /^[a-z]+[ ,]/.test(line) ? line[0].toUpperCase() + line.slice(1) : line;
  return /[.?!]$/.test(opened) ? opened : `${opened}.`;
}

export async function call(method, address, body) {
  const json = body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  return (await fetchOrThrow(address, { method, keepalive: method === "PATCH", ...json })).json();
}

export async function fetchOrThrow(address, options) {
  const response = await fetch(address, options).catch(() => Promise.reject(failure(0)));
  if (!response.ok) throw failure(response.status, await response.text());
  return response;
}

/** Through XMLHttpRequest, since fetch does not tell how much has been sent. */
export function upload(address, form, progressed, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => progressed(loaded / total);
    request.onerror = request.onabort = () => reject(failure(0));
    request.onload = () => {
      if (request.status < 400) resolve(JSON.parse(request.responseText));
      else reject(failure(request.status, request.responseText));
    };
    signal.onabort = () => request.abort();
    request.open("POST", address);
    request.send(form);
  });
}

function failure(status, body) {
  return Object.assign(new Error(reasonIn(body, status)), { status });
}

function reasonIn(body, status) {
  if ([0, 502, 503, 504].includes(status)) return UNREACHABLE; // the others are a proxy's
  if (status === 401) return NO_TOKEN;
  try {
    return forPage(JSON.parse(body).error.message);
  } catch {
    return status === 413
      ? "The file is too large for the proxy before the server."
      : `The server failed with status ${status}.`;
  }
}

/** Shows a line in a notice, or with no line hides it. */
export function tell(selector, line) {
  Object.assign(find(selector), { textContent: line ?? "", hidden: !line });
}

export function saveAs(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Has the browser ask before the page is left, while `busy()` holds. */
export function guardLeaving(busy) {
  addEventListener("beforeunload", (event) => busy() && event.preventDefault());
}
