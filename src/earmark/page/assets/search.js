// Finding words and phrases. Case, accents and Chinese script never count; signs count only where they are typed.
import { find } from "./dom.js";

const UNSPACED = "[\\p{sc=Han}\\u3041-\\u30ff]"; // Chinese and Japanese
const IS_UNSPACED = new RegExp(UNSPACED, "u");
const LETTER = `(?!${UNSPACED})[\\p{L}\\p{N}]`;
const IS_LETTER = new RegExp(LETTER, "u");
const QUOTED = /^["“”«「](.+?)["“”»」]?$/u;

const folded = (text, simplified) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[’‘]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\p{sc=Han}/gu, (character) => simplified[character] ?? character);

const literally = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** In quotes: whole words, with no signs inside them but those that are typed. */
function patternOf(query, simplified) {
  const exact = QUOTED.exec(query);
  let wanted = folded(exact ? exact[1] : query, simplified).trim();
  if (!exact) wanted = wanted.replace(/(?<=[\p{L}\p{N}])(?:[,.;:!?]?\s+|\p{Pd})(?=[\p{L}\p{N}])/gu, " ");
  const characters = [...wanted.replace(/\s+/g, " ")];
  if (!characters.length) return null;
  const pieces = characters.map((character, i) => {
    const next = characters[i + 1];
    const besideUnspaced = IS_UNSPACED.test(`${characters[i - 1]}${next}`);
    if (character === " ") return besideUnspaced ? "[\\s\\p{P}]*" : "[\\s\\p{P}]+";
    return literally(character) + (next && next !== " " ? skippedBetween(character, next, exact) : "");
  });
  const opening = exact && IS_LETTER.test(characters[0]) ? `(?<!${LETTER}['.]?)` : "";
  const closing = exact && IS_LETTER.test(characters.at(-1)) ? `(?!['.]?${LETTER})` : "";
  return new RegExp(opening + pieces.join("") + closing, "gu");
}

/** What the text may have between two characters that the query has side by side. */
function skippedBetween(character, next, exact) {
  if (IS_UNSPACED.test(character + next)) return exact ? " ?" : "[\\s\\p{P}]*";
  if (exact || !IS_LETTER.test(character) || !IS_LETTER.test(next)) return "";
  return /\d\d/.test(character + next) ? ",?" : "\\p{P}?"; // 1200 finds 1,200, but 35 does not find 3.5
}

export class Search {
  #box = find("#search");
  #matches = [];
  #current = -1;

  /** `found(words)` is given every matching word. `chosen(word)` is called only when the user asks for a match. */
  constructor({ found, chosen }) {
    Object.assign(this, { found, chosen });
    this.#box.oninput = () => this.#run();
    this.#box.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") this.#step(event.shiftKey ? -1 : 1);
      if (event.key === "Escape") {
        this.#box.value = "";
        this.#run();
        find("#text").focus({ preventScroll: true });
      }
    };
    find("#search-on").onclick = () => this.#step(1);
    find("#search-back").onclick = () => this.#step(-1);
  }

  /** What was typed, without the quotes that ask for whole words. */
  get words() {
    return this.#box.value.trim().replace(QUOTED, "$1");
  }

  show(talk) {
    this.talk = talk;
    this.index = null; // made on first use: most readers never search
    this.#run();
  }

  focus() {
    this.#box.focus({ preventScroll: true });
    this.#box.select();
  }

  #run() {
    const query = this.#box.value.trim();
    const pattern = patternOf(query, this.talk.simplified);
    const words = new Set();
    this.#matches = [];
    this.#current = -1;
    if (pattern) {
      const { text, offsets } = (this.index ??= searchIndex(this.talk));
      let first = 0;
      for (const { 0: match, index } of text.matchAll(pattern)) {
        while (offsets[first + 1] <= index) first++;
        this.#matches.push(first);
        for (let word = first; offsets[word] < index + match.length; word++) words.add(word);
      }
    }
    find("#search-steps").hidden = !query;
    find("#search-count").textContent = this.#matches.length || "No match";
    this.found(words);
  }

  #step(by) {
    const count = this.#matches.length;
    if (!count) return;
    this.#current = (Math.max(this.#current, by < 0 ? 0 : -1) + by + count) % count;
    find("#search-count").textContent = `${this.#current + 1} of ${count}`;
    this.chosen(this.#matches[this.#current]);
  }
}

/** The shown words as one folded text, and where each begins in it. */
function searchIndex({ words, simplified }) {
  const keys = new Map();
  const offsets = [];
  let length = 0;
  const pieces = words.map((word) => {
    if (!keys.has(word)) keys.set(word, folded(word, simplified));
    const key = keys.get(word);
    offsets.push(length);
    length += key.length;
    return key;
  });
  return { text: pieces.join(""), offsets };
}
