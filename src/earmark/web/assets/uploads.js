// Sending dropped files, one at a time. Each has its row from the start, and keeps it until it is a job.
import { find, make } from "../../page/assets/dom.js";
import { call, guardLeaving, upload } from "./api.js";
import { makeRow, showState } from "./rows.js";

const [QUEUE_FULL, RETRY_MS] = [429, 5000];
const SOUND_SUFFIX =
  /\.(aac|aiff?|amr|asf|avi|caf|flac|m4[abv]|mk[av]|mov|mp[234]|mpe?g|mxf|og[agv]|opus|sph|ts|wav|webm|wm[av]|wv)$/i;

const isRecording = (file) => /^(audio|video)\//.test(file.type) || SOUND_SUFFIX.test(file.name);
const stemOf = (file) =>
  file.name
    .replace(/\.[^.]*$/, "")
    .normalize()
    .toLowerCase();

/** Each file as a job, but for a recording that has transcripts of its name, such as talk.en.srt for Talk.WAV. */
function paired(files) {
  const recordings = files.filter(isRecording).sort((a, b) => stemOf(b).length - stemOf(a).length);
  const audioOf = (file) => recordings.find((audio) => `${stemOf(file)}.`.startsWith(`${stemOf(audio)}.`));
  const jobs = files.map((file) => ({ file, audio: isRecording(file) ? undefined : audioOf(file) }));
  return jobs.filter(({ file }) => !jobs.some(({ audio }) => audio === file));
}

export class Uploads {
  /** How many files are still to be sent. */
  pending = 0;
  #queue = Promise.resolve();

  /** `changed(job, alone)` is called as rows come and go, with the job if a file has become one. */
  constructor(mostBytes, changed) {
    Object.assign(this, { mostBytes, changed });
    guardLeaving(() => this.pending);
  }

  add(files, folders = []) {
    for (const name of folders)
      this.#fail(this.#addRow(name), "This is a folder. Open it, and drop the files that are in it.");
    const jobs = paired(files);
    for (const parts of jobs) {
      const form = new FormData(find("#options"));
      for (const [name, file] of Object.entries(parts)) if (file) form.append(name, file);
      const row = this.#addRow(parts.file.name);
      if (parts.file.size + (parts.audio?.size ?? 0) <= this.mostBytes) this.#enqueue(row, form, jobs.length === 1);
      else this.#fail(row, `This is over the server's limit of ${this.mostBytes / 1e6} MB.`);
    }
  }

  #addRow(name) {
    const cancelling = new AbortController();
    const remove = () => {
      cancelling.abort();
      row.remove();
      this.changed();
    };
    const row = makeRow(
      name,
      make("button", { className: "button quiet", ariaLabel: `Remove ${name}`, onclick: remove }, "Remove"),
    );
    find("#uploads").append(Object.assign(row, { signal: cancelling.signal }));
    this.changed();
    return row;
  }

  #enqueue(row, form, alone) {
    showState(row, { state: "waiting", stage: "Waiting to upload" });
    this.pending++;
    this.#queue = this.#queue.then(async () => {
      const retry = () => this.#enqueue(row, form, alone);
      const job = await this.#send(row, form).catch((error) => this.#fail(row, error.message, retry));
      this.pending--;
      await this.changed(job, alone);
      if (job) row.remove();
    });
  }

  async #send(row, form) {
    const progressed = (share) => showState(row, { state: "running", stage: "Uploading", share });
    while (!row.signal.aborted) {
      try {
        return await upload("/v1/jobs", form, progressed, row.signal);
      } catch (error) {
        if (!error.status) await explainCut();
        if (error.status !== QUEUE_FULL) throw error;
        showState(row, { state: "waiting", stage: "Waiting for room in the server's queue" });
        await new Promise((done) => setTimeout(done, RETRY_MS));
      }
    }
    return null;
  }

  #fail(row, error, retry) {
    showState(row, { state: "failed", error });
    if (retry) row.querySelector("p").append(" ", make("button", { className: "link", onclick: retry }, "Try again"));
  }
}

/** A browser does not say why an upload broke off. If the server answers, it is not that the server has gone. */
async function explainCut() {
  await call("GET", "/v1/models");
  throw new Error("The upload broke off. The file may have been moved or changed meanwhile.");
}
