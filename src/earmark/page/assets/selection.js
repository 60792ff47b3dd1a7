// Words that the user has selected, the tools that appear beside them, and quoting them.
import { clock, find } from "./dom.js";

const SETTLE_MS = 180; // the tools wait until the selection has stopped growing

export class SelectionTools {
  /** For a page that adds tools: called with the selected words before they appear. */
  placing = () => {};
  #tools = find("#selection-tools");
  #timer = 0;

  constructor(text) {
    this.text = text;
    document.addEventListener("selectionchange", () => {
      this.#tools.hidden = true;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#place(), SETTLE_MS);
    });
    this.#tools.onpointerdown = (event) => event.preventDefault(); // or the click would clear the selection
  }

  /** The selected words' `first` and `stop`, or null. */
  get words() {
    const selection = getSelection();
    if (selection.isCollapsed) return null;
    const range = selection.getRangeAt(0);
    let [first, last] = [Infinity, -1];
    for (const [word, element] of this.text.wordElements) {
      if (range.intersectsNode(element) && !onlyTouches(range, element.firstChild)) {
        [first, last] = [Math.min(first, word), Math.max(last, word)];
      }
    }
    return last < 0 ? null : { first, stop: this.text.talk.stopOf(last) };
  }

  #place() {
    const { words } = this;
    if (!words || find("dialog[open]")) return;
    const { talk, wordElements } = this.text;
    const { left, bottom } = wordElements.get(talk.shownAt(words.stop - 1)).getBoundingClientRect();
    this.placing(words);
    this.#tools.hidden = false;
    const width = this.#tools.offsetWidth;
    const x = Math.max(8, Math.min(left - width / 2, document.documentElement.clientWidth - width - 8));
    Object.assign(this.#tools.style, { left: `${x}px`, top: `${scrollY + bottom + 10}px` });
  }
}

function onlyTouches(range, node) {
  return (
    (range.startContainer === node && range.startOffset === node.length) ||
    (range.endContainer === node && !range.endOffset)
  );
}

/** A line for each speaker's part: the words, who said them, where and when. */
export function quoteOf(talk, { first, stop }) {
  const parts = [];
  for (const sentence of talk.sentences.slice(talk.sentenceOf(first), talk.sentenceOf(stop - 1) + 1)) {
    const last = parts.at(-1);
    const partStop = Math.min(stop, sentence.stop);
    if (last?.speaker === sentence.speaker) last.stop = partStop;
    else
      parts.push({ first: talk.shownFrom(Math.max(first, sentence.first)), stop: partStop, speaker: sentence.speaker });
  }
  const line = (part) => {
    const source = [talk.speakers[part.speaker], talk.title, talk.timed && clock(talk.starts[part.first])];
    return `“${talk.textOf(part)}” — ${source.filter(Boolean).join(", ")}`;
  };
  return parts.map(line).join("\n");
}

/** Not through navigator.clipboard, which a page from another machine has only over HTTPS. */
export function copyText(text) {
  const put = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", put);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", put);
  return copied;
}
