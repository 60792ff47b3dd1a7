// What all jobs share: searching them, and the glossary.
import { clock, fill, find, make } from "../../page/assets/dom.js";
import { call, guardLeaving, tell } from "./api.js";

const TYPING_MS = 250; // after the last key

export function listenForSearches() {
  const box = find("#search-all");
  let timer = 0;
  const search = async () => {
    const query = box.value.trim();
    history.replaceState(null, "", query ? `?${new URLSearchParams({ q: query })}` : "/"); // so that Back returns here
    find("#found").hidden = !query;
    if (!query) return;
    if (!find("#found li")) tell("#found p", "Searching…");
    const show = (hits, line) => query === box.value.trim() && showHits(hits, line);
    await call("GET", `/v1/search?${new URLSearchParams({ q: query })}`).then(
      (hits) => show(hits, hits.length ? null : "No file has that."),
      (error) => show([], error.message),
    );
  };
  box.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING_MS);
  };
  box.value = new URLSearchParams(location.search).get("q") ?? "";
  if (box.value) search();
}

function showHits(hits, line) {
  tell("#found p", line);
  fill(find("#found ol"), hits.map(hitRow));
}

function hitRow({ job, name, first, start, speaker, sentence, matches }) {
  const characters = [...sentence]; // the server counts characters, not UTF-16 units
  const pieces = [];
  let done = 0;
  for (const [from, to] of matches) {
    pieces.push(characters.slice(done, from).join(""), make("mark", {}, characters.slice(from, to).join("")));
    done = to;
  }
  const source = [name, speaker, start !== null && clock(start)].filter(Boolean).join(" · ");
  const text = make("span", {}, ...pieces, characters.slice(done).join(""));
  return make("li", {}, make("a", { href: `/jobs/${job}#word=${first}` }, make("small", {}, source), text));
}

export function listenToGlossary() {
  const form = find("#glossary form");
  const { text, save } = form.elements;
  let saved = "";
  const show = (glossary) => {
    saved = text.value = glossary.text;
    save.disabled = true;
    tell("#glossary .notice");
  };
  const fail = (error) => tell("#glossary .notice", error.message);
  find("#glossary").ontoggle = ({ target }) =>
    target.open && text.value === saved && call("GET", "/v1/glossary").then(show, fail);
  text.oninput = () => (save.disabled = text.value === saved);
  form.onsubmit = (event) => {
    event.preventDefault();
    call("PUT", "/v1/glossary", { text: text.value, before: saved }).then(show, async (error) => {
      fail(error);
      if (error.status === 409) await mergeNewLines();
    });
  };
  const mergeNewLines = async () => {
    const known = new Set([...saved.split("\n"), ...text.value.split("\n")]);
    saved = (await call("GET", "/v1/glossary")).text;
    text.value = [text.value.trimEnd(), ...saved.split("\n").filter((line) => !known.has(line))].join("\n");
    tell("#glossary .notice", "It was changed elsewhere meanwhile. The new lines are now at the end: save again.");
  };
  guardLeaving(() => text.value !== saved);
}
