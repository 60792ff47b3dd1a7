// The subtitles as they would be aired: over the picture, or above the player if there is only sound.
import { find } from "./dom.js";
import { SAME_TIME, lastAtMost } from "./talk.js";

const LEFT_OUT_BECAUSE = {
  suspect: "it was probably not said",
  unsure: "the recogniser was unsure of it",
  overlap: "others speak at the same time, and there is no room",
};

export class SubtitleScreen {
  /** Cues that break a limit and speech that is left out, as items to review. */
  troubles = [];
  #cues = [];
  #time = 0;
  #shown = null;

  /** `toggled(on)` is called when they are switched on or off. */
  constructor({ toggled }) {
    this.toggled = toggled;
    find("#show-subtitles").onclick = () => this.toggle();
  }

  get on() {
    return document.body.classList.contains("subtitled");
  }

  show(talk, { cues, faults, leftOut }) {
    const item = (kind, start, end, line) => {
      const first = talk.wordFrom(start);
      return { kind, start, end, line, first, stop: first + 1 };
    };
    this.#cues = cues.map(([start, end, text]) => ({ start, end, text, faults: [] }));
    for (const [number, detail] of faults) this.#cues[number].faults.push(detail);
    const faulty = this.#cues.filter((cue) => cue.faults.length);
    this.troubles = [
      ...faulty.map((cue) =>
        item("fault", cue.start, cue.end, `This subtitle breaks a limit: ${cue.faults.join("; ")}`),
      ),
      ...leftOut.map(([start, end, why]) =>
        item("leftOut", start, end, `Left out of the subtitles: ${LEFT_OUT_BECAUSE[why] ?? why}`),
      ),
    ];
    find("#show-subtitles").hidden = false;
    this.#shown = null;
    this.moveTo(this.#time);
  }

  toggle(on = !this.on) {
    if (find("#show-subtitles").hidden) return;
    document.body.classList.toggle("subtitled", on);
    find("#show-subtitles").ariaPressed = on;
    this.moveTo(this.#time);
    this.toggled(on);
  }

  moveTo(time) {
    this.#time = time;
    if (!this.on) return;
    const begun = this.#cues[lastAtMost(this.#cues, time + SAME_TIME, ({ start }) => start)];
    const cue = begun && time < begun.end ? begun : undefined;
    if (cue === this.#shown) return;
    this.#shown = cue;
    for (const caption of document.querySelectorAll(".caption")) {
      caption.classList.toggle("faulty", cue?.faults.length > 0);
      caption.querySelector("p").textContent = cue?.text ?? "";
      caption.querySelector("small").textContent = cue?.faults.join("; ") ?? "";
    }
  }
}
