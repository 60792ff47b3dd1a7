// The summary: a slider takes more or fewer of the ranked sentences.
import { clock, counted, fill, find, percent } from "./dom.js";
import { lightRow, wordRow } from "./outline.js";

const PADDING = 0.15; // seconds kept around a sentence, where the pause allows

export class SummaryPanel {
  #slider = find("#length");

  /** `changed(picks)` follows the sentences, `resized(count)` the user's slider, and `chosen(word)` a click on one. */
  constructor({ changed, resized, chosen }) {
    Object.assign(this, { changed, resized, chosen });
    this.#slider.oninput = () => this.resizeBy(0);
  }

  show(talk) {
    this.talk = talk;
    this.inOrder = talk.picks.map((pick, rank) => ({ ...pick, rank })).sort((a, b) => a.first - b.first);
    const untagged = talk.words.map((text, word) => (talk.tags.has(word) ? "" : text)); // as in the summary's files
    fill(
      find("#picks"),
      this.inOrder.map((pick) => wordRow(talk, pick.first, talk.textOf(pick, untagged), this.chosen)),
    );
    find("#summary").hidden = !talk.picks.length;
    find("#play-summary").hidden = !talk.timed;
    this.#slider.hidden = talk.picks.length < 2 && talk.picked > 0;
    this.#slider.min = Math.min(1, talk.picked);
    this.#slider.max = talk.picks.length;
    this.#slider.value = talk.picked;
    this.#update();
  }

  resizeBy(step) {
    this.#slider.valueAsNumber += step;
    this.#update();
    this.resized(this.#slider.valueAsNumber);
  }

  light(word) {
    lightRow(find("#picks"), this.inOrder.indexOf(this.picks.find(({ first, stop }) => first <= word && word < stop)));
  }

  /** What to play: neighbouring sentences run on, and no stretch reaches into a word beside it. */
  get stretches() {
    const { talk } = this;
    const stretches = [];
    for (const pick of this.picks) {
      const span = talk.spanOf(pick);
      const start = span.start - Math.min(PADDING, talk.pauseBefore(pick.first) / 2);
      const end = span.end + Math.min(PADDING, talk.pauseAfter(pick.stop - 1) / 2);
      const last = stretches.at(-1);
      if (last && Math.abs(start - last.end) < 2 * PADDING) last.end = end;
      else stretches.push({ start, end });
    }
    return stretches;
  }

  #update() {
    const { talk } = this;
    const [count, least] = [this.#slider.valueAsNumber, Number(this.#slider.min)];
    this.picks = this.inOrder.filter(({ rank }) => rank < count);
    const words = this.picks.reduce((sum, { first, stop }) => sum + stop - first, 0);
    const size = `${counted(count, "sentence")} · ${Math.round((100 * words) / talk.words.length)}% of the words`;
    find("#summary-size").textContent = this.#slider.ariaValueText = size;
    this.#slider.style.setProperty("--share", percent((count - least) / Math.max(1, talk.picks.length - least)));
    if (talk.timed) {
      find("#summary-time").textContent = clock(this.stretches.reduce((sum, { start, end }) => sum + end - start, 0.5));
    }
    find("#picks").childNodes.forEach((row, i) => row.toggleAttribute("hidden", this.inOrder[i].rank >= count));
    this.changed(this.picks);
  }
}
