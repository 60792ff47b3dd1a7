// Playing the recording: all of it from a point, or only some stretches.
import { clock, find } from "./dom.js";

const TICK_MS = 30; // a timer, since animation frames stop in a hidden tab and "timeupdate" is too coarse for words
const SLACK_SECONDS = 3; // by which another copy of a recording may differ in length
const OTHER_TRACK =
  "The recording has several sound tracks, and the browser may not play the one that was transcribed. " +
  "If so, choose a copy that has only that one.";

export class Player {
  #media = find("#media");
  #stretches = []; // those still to play; the first is playing
  #ofSummary = false;
  #timer = 0;
  #time = 0;

  /** `moved(time)` is called as the playing position advances. */
  constructor(moved) {
    const media = this.#media;
    this.moved = moved;
    media.onplay = media.onpause = () => this.#showState();
    media.onloadedmetadata = () => {
      media.hidden = !media.videoWidth;
      media.currentTime = this.#time;
      media.playbackRate = Number(find("#speed").value);
      this.#warn(this.#wrongLength() ?? this.#wrongTrack());
    };
    media.onerror = () => this.#lose();
    find("#play").onclick = media.onclick = () => this.toggle();
    find("#speed").onchange = ({ target }) => (media.playbackRate = Number(target.value));
    find("#locate").onchange = ({ target }) => {
      const [file] = target.files;
      if (file) this.open(URL.createObjectURL(file), `This browser cannot play ${file.name}.`);
      target.value = "";
    };
  }

  show(talk) {
    this.talk = talk;
  }

  /** `trouble` is what to say if there is no recording at `address`, or none that can be played. */
  open(address, trouble) {
    find("#missing-text").textContent = trouble;
    if (!address) return this.#lose();
    this.#enable(true);
    this.#media.src = address;
  }

  get playingSummary() {
    return this.#ofSummary && this.#stretches.length > 0;
  }

  seek(time) {
    this.#stretches = [];
    this.#jump(time);
    this.#showState();
  }

  play() {
    // A refusal to play is either a missing file, which #lose reports, or a pause that came first.
    if (this.usable) this.#media.play().catch(() => {});
  }

  pause() {
    this.#media.pause();
  }

  toggle() {
    if (this.#media.paused) this.play();
    else this.pause();
  }

  playStretches(stretches, { summary = false } = {}) {
    if (!this.usable || !stretches.length) return;
    this.seek(stretches[0].start);
    this.#stretches = [...stretches];
    this.#ofSummary = summary;
    this.#showState();
    this.play();
  }

  stop() {
    this.#stretches = [];
    this.pause();
    this.#showState();
  }

  #jump(time) {
    this.#showTime(time);
    if (this.#media.readyState) this.#media.currentTime = time;
  }

  #tick() {
    if (this.#media.seeking || !this.#media.readyState) return;
    const time = this.#media.currentTime;
    if (this.#stretches.length && time >= this.#stretches[0].end) {
      this.#stretches.shift();
      return this.#stretches.length ? this.#jump(this.#stretches[0].start) : this.stop();
    }
    this.#showTime(time);
    this.moved(time);
  }

  #showTime(time) {
    if (Math.floor(time) !== Math.floor(this.#time)) find("#now").textContent = clock(time);
    this.#time = time;
  }

  #showState() {
    const playing = !this.#media.paused;
    if (this.#media.ended) this.#stretches = [];
    clearInterval(this.#timer);
    if (playing) this.#timer = setInterval(() => this.#tick(), TICK_MS);
    find("#play").ariaPressed = playing;
    find("#play-summary").ariaPressed = this.playingSummary;
  }

  /** A page that was made without its recording knows only that it lasts as long as the words. */
  #wrongLength() {
    const { duration, contours } = this.talk;
    const excess = this.#media.duration - duration;
    const slack = SLACK_SECONDS + 0.02 * duration; // browsers only estimate the length of some MP3 files
    const fits = !Number.isFinite(excess) || (excess > -slack && (!contours || excess < slack));
    if (fits) return null;
    const lengths = `This recording lasts ${clock(this.#media.duration)}, and the transcript ${clock(duration)}`;
    return `${lengths}: it may be the wrong one.`;
  }

  /** A file that the user chose is taken to have the right sound. */
  #wrongTrack() {
    return this.talk.otherTrack && !this.#media.src.startsWith("blob:") ? OTHER_TRACK : null;
  }

  #warn(line) {
    find("#missing").hidden = !line;
    if (line) find("#missing-text").textContent = line;
  }

  #lose() {
    this.stop();
    this.#enable(false);
    find("#missing").hidden = false;
  }

  #enable(usable) {
    this.usable = usable;
    for (const id of ["#play", "#play-summary", "#speed"]) find(id).disabled = !usable;
  }
}
