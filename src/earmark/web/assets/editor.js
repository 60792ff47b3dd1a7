// The reader with corrections: each goes to the server, which answers with the whole view afresh.
import { embeddedData, fill, find, make } from "../../page/assets/dom.js";
import { listenForKeys } from "../../page/assets/keys.js";
import { Reader } from "../../page/assets/reader.js";
import { announce } from "../../page/assets/toast.js";
import { asSentence, forPage } from "./api.js";
import { correctSentence, fillGap, findAndReplace, renameChapter, renameSpeaker } from "./dialogs.js";
import { saveClip, showDownloads } from "./downloads.js";
import { JobLink } from "./job.js";

const UNDO = { label: "Undo", run: () => undo() };
const REDO = { label: "Redo", run: () => redo() };
const REVERT = { label: "Back to the original", run: () => link.attempt(() => sendAndSay("revert", {}, UNDO)) };

placeTools();
const reader = new Reader(embeddedData());
const link = new JobLink(reader.view.job, reader);
Object.assign(reader, { shown: showTools, chose: (choice) => link.choose(choice) });

/** The editor's controls go among the reader's. */
function placeTools() {
  find("#brand").href = "/";
  find("#theme").before(find("#tools"));
  find(".heading").append(find("#trouble"), find("#notes"));
  find("#review-next").before(find("#review-correct"), find("#review-accept"));
  find("#selection-tools").append(find("#more-selection-tools").content);
  find("#keys dl").append(find("#more-keys").content);
}

function showTools() {
  const { talk, summary } = reader;
  const { undo: toUndo, redo: toRedo, corrected, notices } = link.status;
  Object.assign(find("#undo"), { disabled: !toUndo && !corrected, title: `Undo (U)${toUndo ? `: ${toUndo}` : ""}` });
  Object.assign(find("#redo"), { disabled: !toRedo, title: `Redo (Shift+U)${toRedo ? `: ${toRedo}` : ""}` });
  for (const id of ["#correct", "#replace"]) find(id).disabled = !talk.sentences.length;
  find("#save-clip").hidden = !talk.media || !talk.timed;
  find("#notes").hidden = !notices.length;
  fill(
    find("#notes ul"),
    notices.map((line) => make("li", {}, forPage(line))),
  );
  fill(
    find("#names"),
    talk.speakers.map((value) => make("option", { value })),
  );
  addToRows("#speakers ul", talk.speakers, (name) =>
    rowButton("Rename", `Rename ${name}`, () => renameSpeaker(link, name)),
  );
  addToRows("#chapters ol", talk.chapters, ({ title }, number) =>
    rowButton("Rename", `Rename ${title}`, () => renameChapter(link, number)),
  );
  addToRows("#picks", summary.inOrder, (pick) =>
    rowButton("×", `Drop from the summary: ${talk.textOf(pick)}`, () => dropPick(pick)),
  );
  showDownloads(link);
}

function addToRows(selector, items, makeButton) {
  const rows = find(selector).children;
  items.forEach((item, i) => rows[i].append(makeButton(item, i)));
}

function rowButton(label, ariaLabel, onclick) {
  return make("button", { className: "button quiet", ariaLabel, title: ariaLabel.split(":")[0], onclick }, label);
}

async function sendAndSay(action, fields, offer) {
  if (await link.send(action, fields)) announce(asSentence(link.status.last_change), offer);
}

function undo() {
  link.attempt(() => {
    if (link.status.undo) return sendAndSay("undo", {}, REDO);
    if (link.status.corrected) return announce("Undo goes no further back.", REVERT);
    return announce("There is nothing to undo.");
  });
}

function redo() {
  link.attempt(() => (link.status.redo ? sendAndSay("redo", {}, UNDO) : announce("There is nothing to redo.")));
}

function dropPick({ first }) {
  link.attempt(() => sendAndSay("summary", { word: first, picked: false }, UNDO));
}

const isPicked = ({ first }) => reader.summary.picks.some((pick) => pick.first <= first && first < pick.stop);

function togglePick() {
  const { passage } = reader;
  if (passage) link.attempt(() => sendAndSay("summary", { word: passage.first, picked: !isPicked(passage) }, UNDO));
}

function correct() {
  const item = reader.review.current;
  if (item?.kind === "untranscribed") return fillGap(link, item);
  if (item && !reader.selection.words) reader.goTo(item.first); // listening has moved on from it
  return correctSentence(link);
}

function acceptDoubt() {
  link.attempt(async () => {
    const item = reader.review.current;
    if (item?.number === undefined) return;
    await sendAndSay("doubts", { number: item.number }, UNDO);
    reader.word = item.first;
    reader.review.step(1);
  });
}

find("#correct").onclick = find("#review-correct").onclick = correct;
find("#review-accept").onclick = acceptDoubt;
find("#replace").onclick = () => findAndReplace(link, UNDO);
find("#undo").onclick = undo;
find("#redo").onclick = redo;
find("#save-clip").onclick = () => saveClip(link);
find("#toggle-pick").onclick = togglePick;
reader.selection.placing = (words) =>
  (find("#toggle-pick").textContent = isPicked(words) ? "Drop from summary" : "Add to summary");
find("#text").ondblclick = ({ target }) => {
  if (target.word === undefined) return;
  getSelection().removeAllRanges();
  reader.goTo(target.word);
  correctSentence(link);
};
listenForKeys({
  e: correct,
  y: acceptDoubt,
  r: () => findAndReplace(link, UNDO),
  a: togglePick,
  c: () => saveClip(link),
  u: ({ shiftKey }) => (shiftKey ? redo() : undo()),
});
showTools();
