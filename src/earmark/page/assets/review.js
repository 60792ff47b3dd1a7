// Going through what a person should check: doubtful words, speech without words, and subtitles in trouble.
import { clock, counted, fill, find, make } from "./dom.js";

const LEAD_SECONDS = 1; // heard before and after an item

export const CHECKS = {
  untranscribed: {
    one: "untranscribed stretch",
    many: "untranscribed stretches",
    line: "Someone speaks here, and there are no words for it",
  },
  suspect: {
    one: "passage probably not said",
    many: "passages probably not said",
    line: "Probably not said: the recogniser may have invented this",
  },
  unsure: { one: "unsure passage", line: "The recogniser was unsure of this" },
  speaker: { one: "doubtful speaker", line: "This may be another speaker" },
  fault: { one: "subtitle breaks a limit", many: "subtitles break a limit", ofSubtitles: true },
  leftOut: { one: "passage left out of the subtitles", many: "passages left out of the subtitles", ofSubtitles: true },
};
const DOUBT_KINDS = Object.keys(CHECKS).filter((kind) => !CHECKS[kind].ofSubtitles);

export class Review {
  /** The item in the bar: its `kind`, `first`, `stop`, `start` and `end`, and for a doubt its `number`. */
  current = null;
  #doubts = [];
  #ofSubtitles = [];
  #kinds = DOUBT_KINDS; // those that are being gone through

  /** `position()` gives the current word. `visited(item)` and `played(stretch)` are called for the user's steps. */
  constructor({ position, visited, played }) {
    Object.assign(this, { position, visited, played });
    find("#review-next").onclick = () => this.step(1);
    find("#review-listen").onclick = () => this.listen();
    find("#review-close").onclick = () => this.close();
  }

  show(talk) {
    this.talk = talk;
    this.#doubts = talk.doubts.map((doubt, number) => ({ ...doubt, number, line: CHECKS[doubt.kind].line }));
    this.close();
    this.#showCounts();
  }

  showSubtitleTroubles(items) {
    this.#ofSubtitles = items;
    this.#showCounts();
  }

  /** To the next or previous item of these kinds, round the end if need be. */
  step(by, kinds = this.#kinds) {
    const items = [...this.#doubts, ...this.#ofSubtitles].filter(({ kind }) => kinds.includes(kind));
    if (!items.length) return this.close();
    const index = (this.#placeAfterStep(items, by) + items.length) % items.length;
    const item = items[index];
    [this.current, this.#kinds] = [item, kinds];
    find("#review").dataset.kind = item.kind;
    find("#review-count").textContent = `${index + 1} of ${items.length}`;
    find("#review-line").textContent =
      item.line + (item.first === item.stop ? `: ${clock(item.start)} to ${clock(item.end)}` : "");
    find("#review").hidden = false;
    this.visited(item); // last, so that the word is brought to above the bar
  }

  listen() {
    const { start, end } = this.current;
    if (start !== null) this.played({ start: Math.max(0, start - LEAD_SECONDS), end: end + LEAD_SECONDS });
  }

  close() {
    [this.current, this.#kinds] = [null, DOUBT_KINDS];
    find("#review").hidden = true;
  }

  /** From the current item, or else from the current word. It may lie one beyond either end. */
  #placeAfterStep(items, by) {
    if (items.includes(this.current)) return items.indexOf(this.current) + by;
    const isAhead = ({ first }) => first >= this.position();
    return by > 0 ? Math.max(0, items.findIndex(isAhead)) : items.findLastIndex((item) => !isAhead(item));
  }

  #showCounts() {
    const groups = Object.groupBy([...this.#doubts, ...this.#ofSubtitles], ({ kind }) => kind);
    const chips = Object.entries(CHECKS)
      .filter(([kind]) => groups[kind])
      .map(([kind, { one, many }]) => {
        const properties = { className: `chip ${kind}`, onclick: () => this.step(1, [kind]) };
        return make("button", properties, counted(groups[kind].length, one, many));
      });
    fill(find("#checks"), chips);
  }
}
