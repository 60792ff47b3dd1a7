// The menu of files that a job can be saved as, and clips.
import { clock, fill, find, make } from "../../page/assets/dom.js";
import { announce } from "../../page/assets/toast.js";
import { fetchOrThrow, forPage, saveAs } from "./api.js";

/** After every change and choice that was made before, so that the file agrees with the page. */
async function download(link, path, name) {
  try {
    await link.inTurn(() => link.sendChoices());
    announce(`Making ${name}…`);
    const response = await fetchOrThrow(`${link.address}/${path}`);
    saveAs(await response.blob(), name);
    const notices = response.headers.get("Earmark-Notice")?.split(", ").map(decodeURIComponent) ?? [];
    announce([`Saved ${name}.`, ...notices.map(forPage)].join(" "));
  } catch (error) {
    announce(error.message);
  }
}

export function showDownloads(link) {
  const { title, downloads } = link.reader.talk;
  const button = ({ ending, label }) => {
    const save = () => {
      find("#downloads").hidePopover();
      download(link, `files/${ending}`, `${title}.${ending}`);
    };
    return make("button", { className: "button", title: `${title}.${ending}`, onclick: save }, label);
  };
  const groups = Object.entries(Object.groupBy(downloads, ({ group }) => group));
  const nodes = groups.flatMap(([name, files]) => [
    make("h2", { className: "label" }, name),
    make("div", {}, ...files.map(button)),
  ]);
  fill(find("#downloads"), nodes);
}

export function saveClip(link) {
  const { talk, passage } = link.reader;
  if (!passage || !talk.media || !talk.timed) return;
  const { first, stop } = passage;
  const time = clock(talk.starts[first]).replaceAll(":", ".");
  download(link, `clip?${new URLSearchParams({ first, stop })}`, `${talk.title} ${time}.mp3`);
}
