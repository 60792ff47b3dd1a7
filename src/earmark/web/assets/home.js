// Dropping files, and watching their jobs.
import { embeddedData, find, make } from "../../page/assets/dom.js";
import { call, tell } from "./api.js";
import { listenForSearches, listenToGlossary } from "./library.js";
import { makeRow, showState } from "./rows.js";
import { showSite } from "./site.js";
import { Uploads } from "./uploads.js";

const [BUSY_POLL_MS, IDLE_POLL_MS] = [500, 3000];
const rows = new Map();
let pollTimer = 0;
let awaited = location.hash.slice(1); // a job that was dropped alone, or linked to, opens when it is done

const uploads = new Uploads(embeddedData().mostBytes, (job, alone) => {
  showRecent();
  if (!job) return null;
  awaited = alone ? job.id : null;
  return refresh();
});

async function removeJob(job) {
  if (!confirm(`Delete ${job.name} from the server, with its corrections?`)) return;
  await call("DELETE", `/v1/jobs/${job.id}`).catch((error) => tell("#trouble", error.message));
  refresh();
}

function showJobs(jobs) {
  const ids = new Set(jobs.map(({ id }) => id));
  for (const [id, row] of rows) {
    if (ids.has(id)) continue;
    rows.delete(id);
    row.remove();
  }
  for (const job of jobs.toReversed()) {
    if (!rows.has(job.id)) {
      const properties = { className: "button quiet", ariaLabel: `Delete ${job.name}`, onclick: () => removeJob(job) };
      rows.set(job.id, makeRow(job.name, make("button", properties, "Delete")));
      find("#jobs").prepend(rows.get(job.id));
    }
    showState(rows.get(job.id), job);
  }
  showRecent();
}

function showRecent() {
  find("#recent").hidden = !find(".job");
}

async function refresh() {
  let jobs = [];
  try {
    jobs = await call("GET", "/v1/jobs");
    showJobs(jobs);
    tell("#unreachable");
  } catch (error) {
    tell("#unreachable", error.message); // a server that restarts goes on with its jobs, so the page keeps asking
  }
  const busy = jobs.some(({ state }) => state === "waiting" || state === "running");
  clearTimeout(pollTimer);
  pollTimer = setTimeout(refresh, busy ? BUSY_POLL_MS : IDLE_POLL_MS);
  if (!jobs.some(({ id, state }) => id === awaited && state === "done")) return;
  const isOccupied =
    uploads.pending || find("#uploads [data-state=failed], #glossary[open]") || find("#search-all").value;
  if (!isOccupied) {
    history.replaceState(null, "", "/");
    location.assign(`/jobs/${awaited}`);
  }
  awaited = null;
}

function takeDrop({ items }) {
  const dropped = [...items].filter(({ kind }) => kind === "file");
  const isFolder = (item) => item.webkitGetAsEntry()?.isDirectory;
  const files = dropped.filter((item) => !isFolder(item)).map((item) => item.getAsFile());
  const folderNames = dropped.filter(isFolder).map((item) => item.webkitGetAsEntry().name);
  uploads.add(files, folderNames);
}

find("#files").onchange = ({ target }) => {
  uploads.add([...target.files]);
  target.value = "";
};
find("#options").onsubmit = (event) => event.preventDefault();
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name === "drop") takeDrop(event.dataTransfer);
  });
}
// Leaving would end the uploads, so while there are any, links open beside this page.
addEventListener("click", ({ target }) =>
  target.closest("a")?.setAttribute("target", uploads.pending ? "_blank" : "_self"),
);
showSite();
listenForSearches();
listenToGlossary();
refresh();
