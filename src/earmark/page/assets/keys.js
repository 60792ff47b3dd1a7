// The reader's keyboard. reader.html lists the keys for the user.
import { find } from "./dom.js";

const TAKES_TEXT = "input:not([type=range], [type=file]), textarea, dialog";
const USES_KEY = { Enter: "button, a, summary, input", ArrowLeft: "input, .scrolls", ArrowRight: "input, .scrolls" };
const USES_SPACE = "button:not(.row), summary, input[type=file]";

// A click leaves the focus on its control. Only someone who came there by Tab means the next key for that control.
let cameByTab = false;
addEventListener("pointerdown", () => (cameByTab = false), true);
addEventListener("keydown", ({ key, target }) => (cameByTab ||= key === "Tab" && !target.closest("dialog")), true);

function belongsToControl(key, target) {
  if (target.closest("dialog:not([open])")) return false; // the focus leaves a closed dialog only at the next frame
  if (target.closest(TAKES_TEXT)) return true;
  if (key === " ") return cameByTab && Boolean(target.closest(`${USES_SPACE}, select`));
  if (target.closest("select")) return cameByTab || key.length > 1;
  return key in USES_KEY && Boolean(target.closest(USES_KEY[key]));
}

/** Runs `actions[key]`, unless the focused control has its own use for the key. An action declines with false. */
export function listenForKeys(actions) {
  let taken = null;
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr, which types [ and ]
    if (!actions[key] || event.defaultPrevented || shortcut || belongsToControl(key, event.target)) return;
    if (actions[key](event) === false) return;
    event.preventDefault();
    taken = event.key;
  });
  addEventListener("keyup", (event) => {
    if (event.key === taken) event.preventDefault(); // a button is pressed when Space comes up
    taken = null;
  });
}

export function readerKeys(reader) {
  const stepIn = (parts, current, by) => {
    const part = parts[reader.word < 0 ? 0 : current + by];
    if (part) reader.goTo(part.first);
  };
  const sentence = (by) => stepIn(reader.talk.sentences, reader.talk.sentenceOf(reader.word), by);
  const chapter = (by) => stepIn(reader.talk.chapters, reader.talk.chapterOf(reader.word), by);
  const inText = (action) => (event) => event.target === find("#text") && action();
  return {
    " ": () => Boolean(reader.player.usable) && reader.player.toggle(),
    Enter: () => (reader.review.current ? reader.review.listen() : reader.playFrom(Math.max(0, reader.word))),
    Escape: () => Boolean(reader.review.current) && !find(":popover-open") && reader.review.close(),
    ArrowLeft: () => reader.goTo(reader.talk.shownAt(reader.talk.shownAt(reader.word) - 1)),
    ArrowRight: () => reader.goTo(reader.talk.shownFrom(reader.word + 1)),
    ArrowUp: inText(() => sentence(-1)),
    ArrowDown: inText(() => sentence(1)),
    k: () => sentence(-1),
    j: () => sentence(1),
    "[": () => chapter(-1),
    "]": () => chapter(1),
    n: ({ shiftKey }) => reader.review.step(shiftKey ? -1 : 1),
    s: () => reader.toggleSummary(),
    "-": () => reader.summary.resizeBy(-1),
    "+": () => reader.summary.resizeBy(1),
    "=": () => reader.summary.resizeBy(1),
    p: () => reader.prosody.toggle(),
    t: () => reader.subtitles.toggle(),
    v: () => reader.chooseWording(!reader.talk.verbatim),
    q: () => reader.copyQuote(),
    "/": () => reader.search.focus(),
    "?": () => void find("#keys").togglePopover(),
  };
}
