// A file's row on the first page, from its upload to its finished job.
import { clock, counted, make } from "../../page/assets/dom.js";
import { forPage } from "./api.js";

export function makeRow(name, button) {
  return make(
    "li",
    { className: "job" },
    make("a", {}, name),
    make("p"),
    make("progress", { ariaLabel: name }),
    button,
  );
}

export function showState(row, job) {
  const [link, line, bar] = row.children;
  const text = [describe(job), ...(job.notices ?? []).map(forPage)].join("\n");
  row.dataset.state = job.state;
  bar.hidden = job.state !== "running";
  if (job.share == null) bar.removeAttribute("value");
  else bar.value = job.share;
  if (job.state === "done") link.href = `/jobs/${job.id}`;
  if (line.textContent !== text) line.textContent = text;
}

function describe(job) {
  if (job.state === "failed") return forPage(job.error);
  const progress = job.share == null ? "…" : ` · ${Math.round(100 * job.share)}%`;
  if (job.state !== "done") return (job.stage ?? "Waiting") + progress;
  const day = new Date(job.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const facts = [job.duration && clock(job.duration), counted(job.words, "word"), day, job.corrected && "corrected"];
  return facts.filter(Boolean).join(" · ");
}
