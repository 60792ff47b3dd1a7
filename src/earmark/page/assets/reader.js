// The reader: its parts, and the current word that they all follow.
import { clock, counted, find } from "./dom.js";
import { listenForKeys, readerKeys } from "./keys.js";
import { lightRow, showChapters, showSpeakers } from "./outline.js";
import { Player } from "./player.js";
import { ProsodyPanel } from "./prosody.js";
import { Review } from "./review.js";
import { Search } from "./search.js";
import { SelectionTools, copyText, quoteOf } from "./selection.js";
import { SubtitleScreen } from "./subtitles.js";
import { SummaryPanel } from "./summary.js";
import { Talk } from "./talk.js";
import { TextView } from "./text.js";
import { showTheme } from "./theme.js";
import { announce } from "./toast.js";
import { Waveform } from "./waveform.js";

export class Reader {
  word = -1;
  /** For a page that adds to the reader: called when the text is shown anew, and for a new length or wording. */
  shown = () => {};
  chose = () => {};

  constructor(view) {
    const playFrom = (word) => this.playFrom(word);
    this.player = new Player((time) => this.#follow(time));
    this.text = new TextView({ chosen: playFrom, gapChosen: (doubt) => this.#playGap(doubt) });
    this.selection = new SelectionTools(this.text);
    this.waveform = new Waveform((time) => this.#seek(time));
    this.prosody = new ProsodyPanel();
    this.subtitles = new SubtitleScreen({ toggled: () => this.#markSubtitleTroubles() });
    this.summary = new SummaryPanel({
      changed: (picks) => this.#markPicked(picks),
      resized: (sentences) => this.#keepLength(sentences),
      chosen: playFrom,
    });
    this.search = new Search({ found: (words) => this.#markFound(words), chosen: (word) => this.goTo(word) });
    this.review = new Review({
      position: () => this.word,
      visited: (item) => this.#visit(item),
      played: (stretch) => this.player.playStretches([stretch]),
    });
    this.#listen();
    this.show(view);
    if (view.subtitles) this.showSubtitles(view.subtitles);
    if (this.talk.timed) this.openMedia();
    const linked = /^#word=(\d+)$/.exec(location.hash);
    if (linked) this.goTo(Number(linked[1]));
  }

  /** Shows a transcript, or a corrected one in its place. */
  show(view) {
    this.view = view;
    const talk = (this.talk = new Talk(view));
    this.text.keepingPlace(() => {
      showHeading(talk);
      showChapters(talk, (word) => this.playFrom(word));
      showSpeakers(talk);
      const parts = [this.player, this.text, this.waveform, this.prosody, this.summary, this.search, this.review];
      for (const part of parts) part.show(talk);
      this.shown();
    });
    this.#light(Math.min(this.word, talk.words.length - 1), "stay");
  }

  openMedia() {
    this.player.open(this.view.media, troubleWith(this.view));
  }

  showSubtitles(subtitles) {
    this.subtitles.show(this.talk, subtitles);
    this.review.showSubtitleTroubles(this.subtitles.troubles);
    this.#markSubtitleTroubles();
  }

  chooseWording(verbatim) {
    if (find("#wording").hidden || verbatim === Boolean(this.view.verbatim)) return;
    this.show({ ...this.view, verbatim });
    this.chose({ verbatim });
  }

  goTo(word) {
    if (word < 0 || word >= this.talk.words.length) return;
    this.review.close();
    this.#moveTo(word);
  }

  playFrom(word) {
    this.goTo(word);
    this.player.play();
  }

  toggleSummary() {
    if (this.player.playingSummary) this.player.stop();
    else if (this.player.usable && this.summary.picks.length) {
      this.goTo(this.summary.picks[0].first);
      this.player.playStretches(this.summary.stretches, { summary: true });
    }
  }

  /** The selected words, or else the current sentence. */
  get passage() {
    return this.selection.words ?? this.talk.sentences[this.talk.sentenceOf(this.word)];
  }

  copyQuote() {
    if (!this.passage) return;
    const copied = copyText(quoteOf(this.talk, this.passage));
    announce(copied ? "Copied as a quote." : "The browser did not let the page copy.");
  }

  #listen() {
    find("#play-summary").onclick = () => this.toggleSummary();
    find("#copy-quote").onclick = () => this.copyQuote();
    find("#clean").onclick = () => this.chooseWording(false);
    find("#verbatim").onclick = () => this.chooseWording(true);
    listenForKeys(readerKeys(this));
    showTheme();
    new ResizeObserver(() => {
      document.documentElement.style.setProperty("--dock", `${find("#dock").offsetHeight}px`);
    }).observe(find("#dock"));
  }

  /** From a hidden filler, on to the next word that is shown. */
  #moveTo(word) {
    const { talk } = this;
    const [before, after] = [talk.shownAt(word), talk.shownFrom(word)];
    const isHidden = before < 0 || word >= talk.stopOf(before);
    const target = isHidden && after < talk.words.length ? after : word;
    this.#light(target, "insist");
    if (talk.timed) this.#moveSound(talk.starts[target]);
  }

  #moveSound(time) {
    this.player.seek(time);
    this.waveform.moveTo(time);
    this.subtitles.moveTo(time);
  }

  #seek(time) {
    this.review.close();
    this.#moveSound(time);
    this.#light(this.talk.wordAt(time), "insist");
  }

  #visit({ kind, first, stop, start }) {
    if (kind === "fault" || kind === "leftOut") this.subtitles.toggle(true);
    if (this.talk.words.length) this.#moveTo(Math.min(first, this.talk.words.length - 1));
    if (first === stop || kind === "fault") this.#moveSound(start);
  }

  #playGap(doubt) {
    this.word = doubt.first;
    this.review.close();
    this.review.step(1, [doubt.kind]);
    this.player.play();
  }

  #follow(time) {
    this.waveform.moveTo(time);
    this.subtitles.moveTo(time);
    const word = this.talk.wordAt(time);
    // In the padding before a summary's sentence, the last word begun is one that was skipped.
    const skipped = this.player.playingSummary && time > this.talk.ends[word];
    if (word !== this.word && !skipped) this.#light(word, "follow");
  }

  #light(word, scrolling) {
    this.word = word;
    this.text.light(this.talk.shownAt(word), scrolling);
    this.prosody.light(word);
    this.summary.light(word);
    lightRow(find("#chapters ol"), this.talk.chapterOf(word));
  }

  #keepLength(sentences) {
    this.view = { ...this.view, picked: sentences };
    this.chose({ sentences });
  }

  #markPicked(picks) {
    this.text.markPicked(picks);
    if (this.talk.timed) this.waveform.markPicked(picks);
    if (this.player.playingSummary) this.player.stop();
  }

  #markFound(words) {
    this.text.markFound(words);
    this.waveform.markFound(words);
  }

  #markSubtitleTroubles() {
    this.waveform.markTroubles(this.subtitles.on ? this.subtitles.troubles : []);
  }
}

function showHeading(talk) {
  find("#title").textContent = talk.title;
  for (const element of document.querySelectorAll("#title, #figure, .caption p")) element.lang = talk.language ?? "";
  find("#facts").textContent = factsOf(talk);
  find(".player").hidden = !talk.timed;
  find("#wording").hidden = JSON.stringify(talk.wordings.clean) === JSON.stringify(talk.wordings.verbatim);
  find("#clean").ariaPressed = !talk.verbatim;
  find("#verbatim").ariaPressed = Boolean(talk.verbatim);
}

function troubleWith({ media, mediaName }) {
  if (!media) return "This transcript came without its recording.";
  return mediaName
    ? `${mediaName} is missing, or this browser cannot play it.`
    : "This browser cannot play the recording.";
}

function factsOf(talk) {
  const facts = [
    talk.timed && clock(talk.duration),
    talk.speakers.length && counted(talk.speakers.length, "speaker"),
    counted(talk.words.length, "word"),
    languageName(talk.language),
    talk.timed && talk.estimated && "word times are estimates",
  ];
  return facts.filter(Boolean).join("  ·  ");
}

function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag.replace("_", "-"));
  } catch {
    return tag; // none, or not a well-formed tag
  }
}
