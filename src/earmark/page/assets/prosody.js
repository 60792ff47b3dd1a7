// The current sentence's pitch, energy and pauses, and what was measured at each of its marks.
import { clamp, draw, fill, find, make } from "./dom.js";
import { lastAtMost } from "./talk.js";

const [PLOT_TOP, PLOT_FOOT, FIGURE_HEIGHT, AXIS_WIDTH] = [10, 82, 108, 46]; // pixels
const SHORTEST_PAUSE = 0.12; // seconds; shorter gaps are only consonants
const LONGEST_DRAWN = 0.9; // seconds of a pause that get their full width
const MOST_WORDS = 80; // a longer sentence is shown in parts

export class ProsodyPanel {
  #root = find("#prosody");
  #word = 0;

  constructor() {
    find("#show-prosody").onclick = () => this.toggle();
  }

  show(talk) {
    this.talk = talk;
    this.first = null;
    for (const name of [".of-pitch", ".of-energy"]) find(name).hidden = !talk.contours;
    find("#guessed").hidden = !talk.estimated;
  }

  toggle() {
    this.#root.hidden = !this.#root.hidden;
    find("#show-prosody").ariaPressed = !this.#root.hidden;
    this.first = null;
    this.light(this.#word);
  }

  light(word) {
    this.#word = word = Math.max(0, word);
    const sentence = this.talk.sentences[this.talk.sentenceOf(word)];
    if (this.#root.hidden || !this.talk.timed || !sentence) return;
    word = clamp(word, sentence.first, sentence.stop - 1); // from a sentence of hidden fillers
    const first = word - ((word - sentence.first) % MOST_WORDS);
    if (first !== this.first) this.#paint(first, Math.min(sentence.stop, first + MOST_WORDS));
    const figure = find("#figure");
    figure.querySelector(".now")?.classList.remove("now");
    const label = this.labels[word - first];
    label.classList.add("now");
    const x = Number(label.getAttribute("x")) - figure.scrollLeft;
    if (x < 40 || x > figure.clientWidth - 60) figure.scrollLeft += x - figure.clientWidth / 3;
    showReadingOf(word);
  }

  #paint(first, stop) {
    const { talk } = this;
    // The word after the sentence is shown too: a pause and a jump in pitch before it are the signs of a full stop.
    const followsOn = talk.starts[stop] >= talk.ends[stop - 1] - 0.01; // not so where another talks over it
    const words = Array.from({ length: stop - first + followsOn }, (_, i) => first + i);
    const boxes = wordBoxes(talk, words, find("#figure").clientWidth);
    const figure = draw("svg", { width: boxes.at(-1).right + 4, height: FIGURE_HEIGHT });
    figure.append(...boxes.slice(0, -1).flatMap((box, i) => gapShapes(talk, box, boxes[i + 1])));
    if (talk.contours) figure.append(...contourShapes(talk, boxes));
    this.first = first;
    this.labels = boxes.map(({ word, left, right }) =>
      draw("text", { x: (left + right) / 2, y: PLOT_FOOT + 18, class: word < stop ? "" : "after" }, talk.said[word]),
    );
    figure.append(...this.labels);
    fill(find("#figure"), [figure]);
    const marked = words.filter((word) => word < stop && talk.marked.has(word));
    fill(
      find("#cues"),
      marked.map((word) => make("li", { word }, make("b", {}, talk.said[word]), cuesAt(talk, word))),
    );
  }
}

/** Brings the reading of the word's mark, or else of the next mark, into sight. */
function showReadingOf(word) {
  const list = find("#cues");
  const reading = [...list.children].find((item) => item.word >= word);
  if (!reading || reading.classList.contains("now")) return;
  list.querySelector(".now")?.classList.remove("now");
  reading.classList.add("now");
  const [outer, inner] = [list.getBoundingClientRect(), reading.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) list.scrollLeft += inner.left - outer.left;
}

/** Each word's place on the figure. Time is stretched where a quick word would not fit its label. */
function wordBoxes(talk, words, room) {
  const labelWidth = (word) => [...talk.said[word].trim()].reduce((sum, c) => sum + (c < "\u2e80" ? 7 : 14), 8);
  const layOut = (scale) => {
    let x = talk.contours ? AXIS_WIDTH : 0;
    return words.map((word) => {
      const [start, end, left] = [talk.starts[word], talk.ends[word], x];
      const right = left + Math.max(labelWidth(word), Math.min(end - start, 2) * scale);
      const pause = talk.pauseAfter(word);
      x = right + Math.max(Math.min(pause, LONGEST_DRAWN) * scale, pause < SHORTEST_PAUSE ? 0 : 36);
      return { word, start, end, left, right };
    });
  };
  let scale = 400; // pixels a second: the most that fits, within reason
  while (scale > 90 && layOut(scale).at(-1).right > room - 4) scale -= 5;
  return layOut(scale);
}

function gapShapes(talk, box, next) {
  const pause = talk.pauseAfter(box.word);
  const middle = (box.right + next.left) / 2;
  if (pause < SHORTEST_PAUSE) return [draw("path", { class: "edge", d: `M${middle} ${PLOT_TOP}V${PLOT_FOOT + 5}` })];
  const [width, height] = [next.left - box.right, PLOT_FOOT - PLOT_TOP];
  return [
    draw("rect", { class: "pause", x: box.right, y: PLOT_TOP, width, height, rx: 4 }),
    draw("text", { class: "small", x: middle, y: PLOT_TOP + 15 }, `${pause.toFixed(2)} s`),
  ];
}

function framesBetween(talk, start, end) {
  const { step, offset } = talk.contours;
  const first = Math.max(0, Math.ceil((start - offset) / step));
  const stop = Math.min(talk.pitch.length, Math.ceil((end - offset) / step));
  return Array.from({ length: Math.max(0, stop - first) }, (_, i) => ({
    time: offset + (first + i) * step,
    hertz: talk.hertz(first + i),
    energy: talk.energy[first + i] / 255,
  }));
}

/** From a time to its x on the figure, where each word and each pause has its own scale. */
function timeScale(boxes) {
  const knots = boxes.flatMap(({ start, end, left, right }) => [
    [start, left],
    [end, right],
  ]);
  return (time) => {
    const passed = lastAtMost(knots, time, ([t]) => t);
    const at = clamp(passed, 0, knots.length - 2);
    const [[t0, x0], [t1, x1]] = knots.slice(at, at + 2);
    const share = clamp((time - t0) / (t1 - t0 || 1), 0, 1);
    return (x0 + (x1 - x0) * share).toFixed(1);
  };
}

const voicedHertz = (frames) => frames.map(({ hertz }) => hertz).filter(Boolean);

function contourShapes(talk, boxes) {
  const xOf = timeScale(boxes);
  const frames = framesBetween(talk, boxes[0].start, boxes.at(-1).end);
  const yOf = (share) => (PLOT_FOOT - clamp(share, 0, 1) * (PLOT_FOOT - PLOT_TOP)).toFixed(1);
  const hill = frames.map(({ time, energy }) => `L${xOf(time)} ${yOf(0.8 * energy ** 2)}`).join("");
  const shapes = [draw("path", { class: "energy", d: `M${boxes[0].left} ${PLOT_FOOT}${hill}V${PLOT_FOOT}z` })];
  const voiced = voicedHertz(frames).sort((a, b) => a - b);
  if (!voiced.length) return shapes;
  const quantile = (share) => voiced[Math.floor(share * (voiced.length - 1))];
  const [low, high] = [quantile(0.02) / 1.1, quantile(0.98) * 1.1];
  const line = frames.map(({ time, hertz }, i) => {
    if (hertz < low || hertz > high) return "";
    const before = frames[i - 1]?.hertz ?? 0;
    const joined = low <= before && before <= high && Math.abs(Math.log2(hertz / before)) < 0.4;
    return `${joined ? "L" : "M"}${xOf(time)} ${yOf(Math.log(hertz / low) / Math.log(high / low))}`;
  });
  const axis = (hertz, y) => draw("text", { class: "small axis", x: 0, y }, `${Math.round(hertz)} Hz`);
  return [
    ...shapes,
    draw("path", { class: "pitch", d: line.join("") }),
    axis(high, PLOT_TOP + 8),
    axis(low, PLOT_FOOT),
  ];
}

/** In words, what was measured where a mark stands. */
function cuesAt(talk, word) {
  const cues = [];
  const pause = talk.pauseAfter(word);
  if (word !== talk.byTime.at(-1)) cues.push(pause < SHORTEST_PAUSE ? "no pause" : `${pause.toFixed(2)} s pause`);
  const frames = talk.contours ? framesBetween(talk, talk.starts[word], talk.ends[word]) : [];
  const voiced = voicedHertz(frames);
  if (voiced.length >= 3) {
    const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
    const half = voiced.length >> 1;
    const semitones = 12 * Math.log2(median(voiced.slice(-half)) / median(voiced.slice(0, half)));
    cues.push(Math.abs(semitones) < 1 ? "level pitch" : `pitch ${semitones > 0 ? "rises" : "falls"}`);
  }
  if (talk.boundary[word] <= 100) cues.push(`model ${talk.boundary[word]}% for a mark`);
  return cues.join(" · ");
}
