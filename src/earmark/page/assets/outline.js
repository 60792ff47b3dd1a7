// The side column's lists of chapters and speakers.
import { clock, fill, find, make, percent, voiceClass } from "./dom.js";

/** A line of a list that leads to a word. */
export function wordRow(talk, word, text, chosen) {
  const time =
    talk.timed && make("time", {}, clock(talk.starts[Math.min(talk.shownFrom(word), talk.words.length - 1)]));
  const button = make("button", { className: "row", onclick: () => chosen(word) }, time, make("span", {}, text));
  return make("li", { lang: talk.language ?? "" }, button);
}

/** Marks the line at `index`, or none, as the current one of its list. */
export function lightRow(list, index) {
  const [last, row] = [list.querySelector("[aria-current]"), list.children[index]];
  if (last === row?.firstChild) return;
  last?.removeAttribute("aria-current");
  if (!row) return;
  row.firstChild.setAttribute("aria-current", "true");
  // Not scrollIntoView, which would move the whole page too.
  const top = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top + row.offsetHeight > list.clientHeight) list.scrollTop += top;
}

export function showChapters(talk, chosen) {
  find("#chapters").hidden = !talk.chapters.length;
  fill(
    find("#chapters ol"),
    talk.chapters.map(({ first, title }) => wordRow(talk, first, title, chosen)),
  );
}

export function showSpeakers(talk) {
  const counts = talk.speakers.map(() => 0);
  for (const { first, stop, speaker } of talk.sentences) if (speaker >= 0) counts[speaker] += stop - first;
  const rows = talk.speakers.map((name, speaker) => {
    const share = counts[speaker] / talk.words.length;
    const row = make(
      "li",
      { className: voiceClass(speaker) },
      make("span", { className: "name" }, name),
      make("span", { className: "share" }),
      make("small", { title: "Share of the words" }, `${Math.round(100 * share)}%`),
    );
    row.style.setProperty("--share", percent(share));
    return row;
  });
  find("#speakers").hidden = !rows.length;
  fill(find("#speakers ul"), rows);
}
