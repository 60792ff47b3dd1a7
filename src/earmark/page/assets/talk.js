// The transcript as the page uses it, unpacked from what view.py wrote. Times are seconds.
// A word's number is its place among the spoken words, whichever wording is shown.

export const SAME_TIME = 0.005; // times come in hundredths, and a player may land a little short of where it was sent

const unpackBytes = (text) => {
  const raw = atob(text ?? "");
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return bytes;
};

/** The last place in a sorted list whose value is at most `value`, or -1. */
export function lastAtMost(list, value, key = (item) => item) {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(list[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Which of some parts in order, each with its `first` word, holds a word. May be -1. */
export const partWith = (parts, word) => lastAtMost(parts, word, ({ first }) => first);

export class Talk {
  #figureStops = new Map();
  #soundingUntil = []; // for each word in the order of time, the latest end among those begun so far

  constructor(view) {
    Object.assign(this, view);
    this.#unpackWords(view);
    this.#unpackTimes(view);
    this.sentences = view.sentences
      .map(([first, stop, speaker]) => ({ first, stop, speaker }))
      .filter(({ first, stop }) => this.shownFrom(first) < stop);
    this.picks = view.picks.map(([first, stop]) => ({ first, stop }));
    this.chapters = view.chapters.length > 1 ? view.chapters : [];
    this.marked = new Set(view.marked);
    this.tags = new Set(view.tags);
    this.boundary = unpackBytes(view.boundary);
    this.waveform = unpackBytes(view.waveform);
    this.pitch = unpackBytes(view.contours?.pitch);
    this.energy = unpackBytes(view.contours?.energy);
  }

  /** `words` are as shown, and empty for a hidden filler or a figure's later words. */
  #unpackWords({ said, wordings, verbatim }) {
    this.words = [...said];
    for (const [first, stop, text] of wordings[verbatim ? "verbatim" : "clean"]) {
      this.words.fill("", first, stop)[first] = text;
      if (text) this.#figureStops.set(first, stop);
    }
  }

  #unpackTimes({ steps, lengths, contours }) {
    let ticks = 0;
    this.starts = steps.map((step) => (ticks += step) / 100);
    this.ends = lengths.map((length, i) => this.starts[i] + length / 100);
    this.timed = this.starts.length > 0 || (!this.said.length && Boolean(contours));
    // Where people talk over each other, words are not in the order of their times.
    this.byTime = this.starts.map((_, i) => i).sort((a, b) => this.starts[a] - this.starts[b]);
    let latest = 0;
    this.#soundingUntil = this.byTime.map((word) => (latest = Math.max(latest, this.ends[word])));
  }

  textOf({ first, stop }, words = this.words) {
    return words.slice(first, stop).join("").trim();
  }

  /** The shown word that stands for this one or, for a hidden one, comes before it. May be -1. */
  shownAt(word) {
    while (word >= 0 && !this.words[word]) word--;
    return word;
  }

  /** The first shown word from this one on, or the number of words. */
  shownFrom(word) {
    while (word < this.words.length && !this.words[word]) word++;
    return word;
  }

  /** The word after those that a shown word stands for. */
  stopOf(word) {
    return this.#figureStops.get(word) ?? word + 1;
  }

  /** The last word begun by this time, or -1. */
  wordAt(time) {
    return this.byTime[this.#lastBegun(time + SAME_TIME)] ?? -1;
  }

  /** The word that is being said at this time, or else the next. */
  wordFrom(time) {
    const last = this.#lastBegun(time + SAME_TIME);
    const isOver = !(this.ends[this.byTime[last]] > time + SAME_TIME);
    return this.byTime[Math.min(last + isOver, this.byTime.length - 1)] ?? 0;
  }

  sentenceOf(word) {
    return Math.max(0, partWith(this.sentences, word));
  }

  chapterOf(word) {
    return partWith(this.chapters, word);
  }

  spanOf({ first, stop }) {
    return { start: this.starts[first], end: this.ends[stop - 1] };
  }

  /** Seconds after a word in which nobody speaks. */
  pauseAfter(word) {
    const end = this.ends[word];
    const last = this.#lastBegun(end - SAME_TIME);
    if (this.#soundingUntil[last] > end + SAME_TIME) return 0;
    const next = this.byTime[this.byTime[last + 1] === word ? last + 2 : last + 1];
    return Math.max(0, (this.starts[next] ?? end) - end);
  }

  /** Seconds before a word in which nobody speaks. */
  pauseBefore(word) {
    const start = this.starts[word];
    return Math.max(0, start - (this.#soundingUntil[this.#lastBegun(start - SAME_TIME)] ?? 0));
  }

  /** Hertz, or 0 where the voice has no pitch. */
  hertz(frame) {
    const { lowest, perOctave } = this.contours;
    return this.pitch[frame] ? lowest * 2 ** (this.pitch[frame] / perOctave) : 0;
  }

  #lastBegun(time) {
    return lastAtMost(this.byTime, time, (word) => this.starts[word]);
  }
}
