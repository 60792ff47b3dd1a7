// The page's link to its job: changes go to the server one at a time, and those made elsewhere come back.
import { find } from "../../page/assets/dom.js";
import { announce } from "../../page/assets/toast.js";
import { asSentence, call, tell } from "./api.js";

const WATCH_MS = 2000;
const CONFLICT = 409;

export class JobLink {
  #queue = Promise.resolve();
  #unsent = {}; // choices that the server has not had yet
  #subtitleRequests = 0;

  constructor(status, reader) {
    this.status = status;
    this.reader = reader;
    this.address = `/v1/jobs/${status.id}`;
    this.#fetchSubtitles();
    this.#watch();
    document.addEventListener("visibilitychange", () => this.check());
    find("#media").addEventListener("error", () => this.check());
  }

  /** Runs `work` once all that was asked for earlier is done, so that it sees the text as that left it. */
  inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** As `inTurn`, for work that has no dialog in which to show its failure. */
  attempt(work) {
    this.inTurn(work).catch((error) => announce(error.message));
  }

  /** Within a turn: makes a change, and says whether that changed anything. */
  async send(action, fields = {}) {
    const { revision } = this.status;
    try {
      const status = await call("POST", `${this.address}/${action}`, { revision, ...fields });
      if (status.revision !== revision) await this.#reload();
      return status.revision !== revision;
    } catch (error) {
      if (error.status !== CONFLICT) throw error;
      await this.#reload();
      const line = `Meanwhile, another tab ${this.status.last_change}. Nothing was done here: try again.`;
      throw Object.assign(new Error(line), { overtaken: true });
    }
  }

  /** Keeps the summary's length or the wording. Of many moves of the slider, only the last is sent. */
  choose(choice) {
    Object.assign(this.#unsent, choice);
    this.attempt(() => this.sendChoices());
  }

  /** Within a turn. Choices that could not be sent wait for the next try. */
  async sendChoices() {
    const choices = { ...this.#unsent };
    if (!Object.keys(choices).length) return;
    const { slider, verbatim } = await call("PATCH", this.address, choices);
    for (const name in choices) if (this.#unsent[name] === choices[name]) delete this.#unsent[name];
    Object.assign(this.status, { slider, verbatim });
    if ("verbatim" in choices) this.#fetchSubtitles();
  }

  /** Catches up with other tabs, though not under an open dialog, and says so if the server or the job is gone. */
  async check() {
    if (document.hidden) return;
    try {
      await this.inTurn(() => this.#catchUp());
      if (!find("#trouble").hidden && !this.reader.player.usable && this.reader.view.media) this.reader.openMedia();
      tell("#trouble");
    } catch (error) {
      tell("#trouble", error.message);
    }
  }

  async #watch() {
    await this.check();
    setTimeout(() => this.#watch(), WATCH_MS);
  }

  async #catchUp() {
    await this.sendChoices();
    const before = this.status;
    const now = await call("GET", this.address);
    const same = ["revision", "slider", "verbatim"].every((name) => now[name] === before[name]);
    if (same || find("dialog[open]")) return;
    await this.#reload();
    const change = now.revision === before.revision ? "set the summary's length or the wording" : now.last_change;
    announce(asSentence(`another tab ${change}`));
  }

  async #reload() {
    const view = await call("GET", `/jobs/${this.status.id}/view`);
    const { sentences = view.picked, verbatim = view.verbatim } = this.#unsent;
    this.status = view.job;
    this.reader.show({ ...view, picked: sentences, verbatim });
    this.#fetchSubtitles();
  }

  /** Hours of subtitles take a while to cut, so only one request is under way, and it is repeated if overtaken. */
  async #fetchSubtitles() {
    if (!this.reader.talk.timed || this.#subtitleRequests++) return;
    try {
      const subtitles = await call("GET", `/jobs/${this.status.id}/subtitles`);
      if (this.#subtitleRequests === 1) this.reader.showSubtitles(subtitles);
    } catch (error) {
      if (error.status) announce(`The subtitles cannot be shown. ${error.message}`);
    }
    const overtaken = this.#subtitleRequests > 1;
    this.#subtitleRequests = 0;
    if (overtaken) this.#fetchSubtitles();
  }
}
