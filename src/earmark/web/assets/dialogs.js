// The editor's dialogs. One closes only when its change is saved, so that a refusal loses no typing.
import { clock, counted, fill, find, make } from "../../page/assets/dom.js";
import { announce } from "../../page/assets/toast.js";
import { asSentence, call, guardLeaving, tell } from "./api.js";

const REACH = 200; // words offered on each side of the current one, where a sentence never seems to end
const PREVIEW_MS = 200; // after the last key

let isTypedIn = false;
guardLeaving(() => isTypedIn && find("dialog[open]"));

/** Every dialog ends in a notice and two buttons. What its own footer holds goes before those. */
function addEnding(dialog) {
  const form = dialog.firstElementChild;
  const own = form.querySelector("footer");
  own?.remove();
  form.append(find("#dialog-ending").content.cloneNode(true));
  form.lastElementChild.prepend(...(own?.children ?? []));
  if (dialog.dataset.save) form.elements.save.textContent = dialog.dataset.save;
}

function ask(link, selector, values, save) {
  const dialog = find(selector);
  const form = dialog.firstElementChild;
  const fields = form.elements;
  if (!fields.save) addEnding(dialog);
  form.reset();
  for (const [name, value] of Object.entries(values)) fields[name].value = value;
  fields.cancel.onclick = () => dialog.close();
  form.oninput = () => (isTypedIn = true);
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (fields.save.disabled) return;
    fields.save.disabled = true;
    await link
      .inTurn(() => save(fields))
      .then(
        () => dialog.close(),
        (error) => tell(`${selector} .notice`, error.message),
      );
    fields.save.disabled = false;
  };
  isTypedIn = false;
  tell(`${selector} .notice`);
  link.reader.player.stop();
  dialog.showModal();
  return fields;
}

function askForWords(link, { heading, values, stretch, doubtful }, save) {
  const { talk, player } = link.reader;
  const fields = ask(link, "#sentence-dialog", values, save);
  find("#sentence-heading").textContent = heading;
  find("#confirm").hidden = !doubtful;
  fields.text.lang = talk.language ?? "";
  fields.text.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    event.target.form.requestSubmit();
  };
  fields.listen.hidden = !player.usable;
  fields.listen.onclick = () => player.playStretches([stretch]);
  return fields.text;
}

/** The verbatim text is edited as it was said, without the glossary's spellings. */
const editable = (talk) => (talk.verbatim ? talk.said : talk.words);
const wordingOf = (talk) => (talk.verbatim ? "verbatim" : "clean");

function passageAround(talk, word) {
  const { first, stop, speaker } = talk.sentences[talk.sentenceOf(word)];
  const part = {
    first: word - REACH > first ? talk.shownFrom(word - REACH) : first,
    stop: word + REACH < stop ? talk.shownFrom(word + REACH) : stop,
  };
  return { ...part, text: talk.textOf(part, editable(talk)), speaker: talk.speakers[speaker] ?? "" };
}

/** Where a passage is after changes made elsewhere: the nearest sentence that reads the same, if there is one. */
function foundAgain(talk, passage) {
  const distance = ({ first }) => Math.abs(first - passage.first);
  const alike = [passage, ...talk.sentences].filter((each) => talk.textOf(each, editable(talk)) === passage.text);
  const [nearest] = alike.sort((a, b) => distance(a) - distance(b));
  return nearest && { ...passage, first: nearest.first, stop: nearest.stop };
}

export function correctSentence(link) {
  const { reader } = link;
  const { talk } = reader;
  if (!talk.sentences.length) return;
  const word = reader.selection.words?.first ?? Math.max(talk.shownFrom(0), talk.shownAt(reader.word));
  let passage = passageAround(talk, word);
  const values = { text: passage.text, speaker: passage.speaker };
  const save = async (fields) => {
    const { first, stop } = passage;
    const name = fields.speaker.value.trim();
    const speaker = name === values.speaker ? null : name;
    const typed = { text: fields.text.value, confirm: fields.confirm.checked, wording: wordingOf(reader.talk) };
    try {
      await link.send("words", { first, stop, speaker, ...typed });
    } catch (error) {
      if (!error.overtaken || !reader.talk.sentences.length) throw error;
      const unchanged = foundAgain(reader.talk, passage);
      passage = unchanged ?? passageAround(reader.talk, sameMoment(talk, reader.talk, word));
      if (unchanged) return save(fields);
      throw new Error(`Meanwhile, this was changed in another tab, to “${passage.text}”. Save again to replace that.`);
    }
  };
  const doubtful = talk.doubts.some(({ first, stop }) => first < stop && first < passage.stop && passage.first < stop);
  const box = askForWords(
    link,
    { heading: "Correct this sentence", values, stretch: talk.spanOf(passage), doubtful },
    save,
  );
  const end = talk.textOf({ first: passage.first, stop: word + 1 }, editable(talk)).length;
  box.setSelectionRange(end - editable(talk)[word].trim().length, end);
}

/** The word that has taken another's place, as nearly as can be told. */
function sameMoment(before, after, word) {
  return before.timed ? after.wordFrom(before.starts[word]) : Math.min(word, after.words.length - 1);
}

export function fillGap(link, gap) {
  const { talk } = link.reader;
  const speaker = talk.speakers[talk.sentences[talk.sentenceOf(gap.first - 1)]?.speaker] ?? "";
  const heading = `What is said from ${clock(gap.start)} to ${clock(gap.end)}`;
  askForWords(link, { heading, values: { speaker }, stretch: gap }, (fields) => {
    const number = link.reader.talk.doubts.findIndex(({ kind, start }) => kind === gap.kind && start === gap.start);
    if (number < 0) throw new Error("Meanwhile, this stretch was dealt with in another tab.");
    return link.send("doubts", { number, text: fields.text.value, speaker: fields.speaker.value });
  });
}

export function renameSpeaker(link, old) {
  const save = ({ speaker }) => link.send("speakers", { names: { [old]: speaker.value } });
  ask(link, "#speaker-dialog", { speaker: old }, save).speaker.select();
}

export function renameChapter(link, number) {
  const save = ({ chapter }) => link.send("chapters", { number, title: chapter.value });
  ask(link, "#chapter-dialog", { chapter: link.reader.talk.chapters[number].title }, save).chapter.select();
}

export function findAndReplace(link, undo) {
  const { talk, selection, search } = link.reader;
  const wording = wordingOf(talk);
  const sought = selection.words
    ? talk.textOf(selection.words, editable(talk)).replace(/[,.;:!?，。？！]+$/, "")
    : search.words;
  const fields = ask(link, "#replace-dialog", { find: sought }, async ({ find: words, replacement, glossary }) => {
    const changed = await link.send("replace", {
      find: words.value,
      replacement: replacement.value,
      glossary: glossary.checked,
      wording,
    });
    const kept = glossary.checked ? " Later files will be written so." : "";
    announce(`${changed ? asSentence(link.status.last_change) : "It is written so already."}${kept}`, changed && undo);
  });
  let timer = 0;
  const preview = async () => {
    const words = fields.find.value.trim();
    const query = new URLSearchParams({ find: words, wording });
    const places = words && (await call("GET", `${link.address}/places?${query}`).catch(() => null));
    if (words === fields.find.value.trim()) showPlaces(places);
  };
  fields.find.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(preview, PREVIEW_MS);
  };
  (sought ? fields.replacement : fields.find).focus();
  showPlaces(null);
  preview();
}

function showPlaces(places) {
  const example = ([before, match, after]) => make("li", {}, before, make("mark", {}, match), after);
  find("#places-count").textContent = places ? counted(places.count, "place") : "Whole words, in any case.";
  fill(find("#places"), places ? places.examples.map(example) : []);
}
