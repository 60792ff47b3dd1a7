// The whole recording at a glance: loudness, the summary, speakers, chapters and matches. Also the seek bar.
import { clamp, clock, draw, fill, find, make, percent, voiceClass } from "./dom.js";

const BAR_STEP = 4; // pixels
const WAVE_MIDDLE = 24;
const LANE_Y = 54;
const SEEK_KEYS = { ArrowLeft: -5, ArrowDown: -5, ArrowRight: 5, ArrowUp: 5, PageDown: -60, PageUp: 60 };

export class Waveform {
  #root = find("#waveform");
  #time = 0;
  #found = [];
  #troubles = [];

  /** `sought(time)` is called when the user picks a time. */
  constructor(sought) {
    const root = this.#root;
    const seek = (time) => sought(clamp(time, 0, this.talk.duration));
    root.onpointerdown = (event) => {
      root.setPointerCapture(event.pointerId);
      seek(this.#timeAt(event));
    };
    root.onpointermove = (event) => {
      if (root.hasPointerCapture(event.pointerId)) seek(this.#timeAt(event));
      this.#point(this.#timeAt(event));
    };
    root.onkeydown = (event) => {
      const step = { ...SEEK_KEYS, Home: -Infinity, End: Infinity }[event.key];
      if (step === undefined) return;
      event.preventDefault();
      seek(this.#time + step);
    };
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.#paint();
    }).observe(root);
  }

  show(talk) {
    this.talk = talk;
    this.#root.ariaValueMax = Math.floor(talk.duration);
    find("#total").textContent = clock(talk.duration);
    this.#paint();
    this.moveTo(this.#time);
  }

  moveTo(time) {
    this.#time = time;
    const at = percent(Math.min(1, this.#share(time)));
    for (const id of ["#heard", "#needle"]) find(id).style.setProperty("--at", at);
    if (this.#root.ariaValueText === clock(time)) return;
    this.#root.ariaValueNow = Math.floor(time);
    this.#root.ariaValueText = clock(time);
  }

  markPicked(picks) {
    const bands = picks.map((pick) => {
      const { start, end } = this.talk.spanOf(pick);
      const band = make("i");
      Object.assign(band.style, { left: percent(this.#share(start)), width: percent(this.#share(end - start)) });
      return band;
    });
    fill(find("#bands"), bands);
  }

  markFound(words) {
    this.#found = words;
    if (!this.width) return;
    const places = new Set([...words].map((word) => Math.round(this.#x(this.talk.starts[word]))));
    find("#ticks path").setAttribute("d", [...places].map((x) => `M${x} 0v7`).join(""));
  }

  /** Stretches whose subtitles need a look. */
  markTroubles(stretches) {
    this.#troubles = stretches;
    this.#paint();
  }

  #share(time) {
    return time / (this.talk.duration || 1);
  }

  #x(time) {
    return this.#share(time) * this.width;
  }

  #timeAt({ clientX }) {
    const share = (clientX - this.#root.getBoundingClientRect().left) / this.width;
    return clamp(share, 0, 1) * this.talk.duration;
  }

  #point(time) {
    const chapter = this.talk.chapters[this.talk.chapterOf(this.talk.wordAt(time))];
    find("#pointer").textContent = clock(time) + (chapter ? ` · ${chapter.title}` : "");
    find("#pointer").style.left = percent(this.#share(time));
  }

  #paint() {
    if (!this.width || !this.talk) return;
    const levels = barLevels(this.talk.waveform, Math.floor(this.width / BAR_STEP));
    const step = this.width / levels.length;
    const bars = levels.map((level, i) => {
      const half = level * (WAVE_MIDDLE - 3);
      return `M${Math.round((i + 0.5) * step)} ${(WAVE_MIDDLE - half).toFixed(1)}v${(2 * half).toFixed(1)}`;
    });
    for (const id of ["#bars", "#heard"]) find(`${id} path`).setAttribute("d", bars.join(""));
    fill(find("#lanes"), this.#lanes());
    this.markFound(this.#found);
  }

  #lanes() {
    const { talk } = this;
    const paths = new Map();
    const add = (name, piece) => paths.set(name, (paths.get(name) ?? "") + piece);
    const line = ({ start, end }, y = LANE_Y) => `M${this.#x(start).toFixed(1)} ${y}H${this.#x(end).toFixed(1)}`;
    for (const sentence of talk.sentences) add(voiceClass(sentence.speaker), line(talk.spanOf(sentence)));
    for (const [start, end] of talk.jingles) add("music", line({ start, end }));
    for (const doubt of talk.doubts) if (doubt.kind === "untranscribed") add("untranscribed", line(doubt));
    for (const stretch of this.#troubles) add("trouble", line(stretch, 0));
    for (const { first } of talk.chapters.slice(1)) {
      add("chapter", `M${Math.floor(this.#x(talk.starts[first])) - 0.5} 0V${LANE_Y + 2}`);
    }
    return [...paths].map(([name, d]) => draw("path", { class: name, d }));
  }
}

/** `count` heights from 0 to 1. */
function barLevels(waveform, count) {
  const levels = Array.from({ length: count }, (_, i) => {
    const first = Math.floor((i * waveform.length) / count);
    const part = waveform.subarray(first, Math.max(first + 1, Math.floor(((i + 1) * waveform.length) / count)));
    return part.reduce((sum, level) => sum + level, 0) / (part.length || 1);
  });
  const highest = Math.max(1, ...levels);
  return levels.map((level) => level / highest);
}
