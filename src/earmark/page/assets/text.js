// The transcript by chapter and speaker. A block of it gets an element for each word only once it nears the window.
import { clock, fill, find, make, voiceClass } from "./dom.js";
import { CHECKS } from "./review.js";
import { lastAtMost, partWith } from "./talk.js";

const PARAGRAPH_WORDS = 80; // a longer turn is cut at the next sentence
const BLOCK_PARAGRAPHS = 16; // the browser checks every block in every frame, so they must be few
const LINE_LETTERS = 76; // for guessing the height of a block that is not laid out yet
const MARGIN = 8; // pixels

export class TextView {
  #root = find("#text");
  #nearing = new IntersectionObserver((entries) => this.#near(entries), { rootMargin: "50% 0px" });
  #found = new Set();

  /** `chosen(word)` is called for a click on a word, and `gapChosen(doubt)` for one on an untranscribed stretch. */
  constructor({ chosen, gapChosen }) {
    this.#root.onclick = ({ target }) => {
      if (target.doubt) gapChosen(target.doubt);
      if (target.word !== undefined && getSelection().isCollapsed) chosen(target.word);
    };
  }

  show(talk) {
    this.talk = talk;
    this.paragraphs = paragraphsOf(talk);
    this.doubts = doubtsByWord(talk);
    this.gaps = Map.groupBy(
      talk.doubts.filter(({ first, stop }) => first === stop),
      ({ first }) => talk.shownFrom(first),
    );
    this.sentenceElements = [];
    this.wordElements = new Map();
    this.#nearing.disconnect();
    this.#root.lang = talk.language ?? "";
    this.#root.classList.toggle("bare", !talk.timed && !talk.speakers.length);
    const nodes = [];
    for (let i = 0; i < this.paragraphs.length; i += BLOCK_PARAGRAPHS) {
      nodes.push(this.#block(this.paragraphs.slice(i, i + BLOCK_PARAGRAPHS)));
    }
    fill(this.#root, nodes.length ? nodes : [make("p", { className: "empty" }, "No words were found.")]);
  }

  /** Marks the sentences that these ranges of words touch. */
  markPicked(picks) {
    const picked = new Set();
    for (const { first, stop } of picks) {
      for (let i = this.talk.sentenceOf(first); i <= this.talk.sentenceOf(stop - 1); i++) picked.add(i);
    }
    this.sentenceElements.forEach((element, i) => element.classList.toggle("picked", picked.has(i)));
  }

  markFound(words) {
    this.#found = words;
    for (const [word, element] of this.wordElements) element.classList.toggle("found", words.has(word));
  }

  /** Lights a word. `scrolling` is "insist", "stay", or "follow": only if the user has not scrolled away from the last. */
  light(word, scrolling) {
    const following = scrolling === "insist" || (scrolling === "follow" && (!this.lit || inSight(this.lit, 0)));
    this.lit?.classList.remove("now");
    this.lit = word < 0 ? null : this.#wordElement(word);
    this.lit?.classList.add("now");
    if (this.lit && following && !inSight(this.lit, MARGIN)) this.lit.scrollIntoView({ block: "center" });
  }

  /** Runs `change`, which shows the text anew, and leaves the paragraph at the top of the window where it was. */
  keepingPlace(change) {
    const top = (paragraph) => paragraph.turn.getBoundingClientRect().top;
    const anchor = this.paragraphs?.[lastAtMost(this.paragraphs, find(".bar").offsetHeight, top)];
    const offset = anchor && top(anchor);
    change();
    if (anchor && this.paragraphs.length) scrollBy(0, top(this.#paragraphOf(anchor.first)) - offset);
  }

  #block(paragraphs) {
    const nodes = paragraphs.flatMap((paragraph) => [...this.#heading(paragraph), this.#turn(paragraph)]);
    const block = make("div", { className: "block", paragraphs }, ...nodes);
    block.style.setProperty("--lines", block.textContent.length / LINE_LETTERS + nodes.length);
    this.#nearing.observe(block);
    return block;
  }

  #heading({ chapter }) {
    if (chapter === undefined) return [];
    const number = make("b", {}, String(chapter + 1).padStart(2, "0"));
    return [make("h2", {}, number, this.talk.chapters[chapter].title)];
  }

  #turn(paragraph) {
    const { talk } = this;
    const text = make("p", { dir: "auto" });
    for (const index of paragraph.sentences) {
      const sentence = talk.sentences[index];
      this.sentenceElements[index] = make("span", { className: "sentence" }, talk.textOf(sentence));
      if (talk.words[talk.shownFrom(sentence.first)].startsWith(" ")) text.append(" ");
      text.append(this.sentenceElements[index]);
    }
    const name = paragraph.opensTurn && talk.speakers[paragraph.speaker];
    const header = make(
      "header",
      {},
      name && make("span", { className: "name" }, name),
      talk.timed && make("time", {}, clock(talk.starts[talk.shownFrom(paragraph.first)])),
    );
    paragraph.turn = make("div", { className: `turn ${voiceClass(paragraph.speaker)}` }, header, text);
    return paragraph.turn;
  }

  #near(entries) {
    for (const { isIntersecting, target } of entries) {
      if (!isIntersecting || !target.isConnected) continue;
      this.#nearing.unobserve(target);
      for (const paragraph of target.paragraphs) this.#splitWords(paragraph);
    }
  }

  #paragraphOf(word) {
    return this.paragraphs[Math.max(0, partWith(this.paragraphs, word))];
  }

  #wordElement(word) {
    this.#splitWords(this.#paragraphOf(word));
    return this.wordElements.get(word);
  }

  #splitWords(paragraph) {
    if (paragraph.split) return;
    paragraph.split = true;
    const { talk } = this;
    for (const index of paragraph.sentences) {
      const { first, stop } = talk.sentences[index];
      const nodes = [];
      for (let word = talk.shownFrom(first); word < stop; word = talk.shownFrom(word + 1)) {
        if (nodes.length && talk.words[word].startsWith(" ")) nodes.push(" ");
        nodes.push(...this.#makeGaps(word), this.#makeWord(word));
      }
      if (index === talk.sentences.length - 1) nodes.push(...this.#makeGaps(talk.words.length));
      fill(this.sentenceElements[index], nodes);
    }
  }

  #makeWord(word) {
    const element = make("span", { className: "word", word }, this.talk.words[word].trim());
    const doubt = this.doubts.get(word);
    if (doubt) Object.assign(element, { className: `word ${doubt}`, title: CHECKS[doubt].line });
    if (this.talk.tags.has(word)) element.classList.add("tag");
    if (this.#found.has(word)) element.classList.add("found");
    this.wordElements.set(word, element);
    return element;
  }

  /** The untranscribed stretches before a word. Their label comes from the style sheet, so that it is never copied. */
  #makeGaps(word) {
    return (this.gaps.get(word) ?? []).map((doubt) => {
      const gap = make("span", { className: "gap", title: CHECKS.untranscribed.line, doubt });
      gap.dataset.label = `${Math.max(1, Math.round(doubt.end - doubt.start))} s untranscribed`;
      return gap;
    });
  }
}

/** For each shown word that is in doubt, the kind. Doubt of the word itself outweighs doubt of its speaker. */
function doubtsByWord(talk) {
  const kinds = new Map();
  for (const { kind, first, stop } of talk.doubts) {
    for (let word = first; word < stop; word++) {
      const shown = talk.shownAt(word);
      if (word < talk.stopOf(shown) && (kind !== "speaker" || !kinds.has(shown))) kinds.set(shown, kind);
    }
  }
  return kinds;
}

/** Whether an element lies between the bar and the player, or with no `margin` anywhere below the bar. */
function inSight(element, margin) {
  const { top, bottom } = element.getBoundingClientRect();
  const [ceiling, floor] = [find(".bar").offsetHeight, innerHeight - find("#dock").offsetHeight];
  return margin ? top > ceiling + margin && bottom < floor - margin : bottom > ceiling && top < innerHeight;
}

function paragraphsOf(talk) {
  const chapters = new Map(talk.chapters.map((chapter, i) => [talk.sentenceOf(chapter.first), i]));
  const paragraphs = [];
  talk.sentences.forEach(({ first, speaker }, index) => {
    const last = paragraphs.at(-1);
    const opensTurn = !last || last.speaker !== speaker || chapters.has(index);
    if (opensTurn || first - last.first > PARAGRAPH_WORDS) {
      paragraphs.push({ first, speaker, opensTurn, chapter: chapters.get(index), sentences: [index] });
    } else last.sentences.push(index);
  });
  return paragraphs;
}
