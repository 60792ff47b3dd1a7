// Sends the microphone to the server, and shows the captions that come back.
import { clock, find, make } from "../../page/assets/dom.js";
import { UNREACHABLE, forPage, saveAs, tell } from "./api.js";
import { showSite } from "./site.js";

const [SHORTEST_SHOWN_MS, LONGEST_SHOWN_MS] = [900, 7000];
const MOST_UNSENT_BYTES = 6e6; // about a minute of sound
let stopListening = null;
let file = []; // the pieces of a WebVTT file
let shown = Promise.resolve();
let clearing = 0;

function showState(state, button) {
  find("#state").textContent = state;
  find("#screen").classList.toggle("on-air", state === "On air");
  Object.assign(find("#listen"), { textContent: button ?? "…", disabled: !button });
}

/** Cues can be settled several at once, so each waits until the one before could be read. */
function showCue(cue) {
  file.push(cue.vtt);
  find("#save").disabled = false;
  find("#said").prepend(make("li", {}, make("time", {}, clock(cue.start)), cue.text));
  shown = shown.then(() => {
    find("#caption").textContent = cue.lines.join("\n");
    clearTimeout(clearing);
    clearing = setTimeout(() => (find("#caption").textContent = ""), LONGEST_SHOWN_MS);
    return new Promise((done) => setTimeout(done, Math.max(SHORTEST_SHOWN_MS, 600 * (cue.end - cue.start))));
  });
}

function showKept({ job, began }) {
  const time = began.toLocaleTimeString(undefined, { timeStyle: "short" });
  const link = make("a", { className: "link", href: `/jobs/${job}`, target: "_blank" }, "open them");
  find("#kept").prepend(make("li", {}, `The captions from ${time} are kept with your files: `, link));
}

async function openMicrophone() {
  if (!navigator.mediaDevices) throw new Error("a browser lends it only to localhost or over HTTPS");
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const context = new AudioContext();
  await context.audioWorklet.addModule("/live/capture.js");
  const node = new AudioWorkletNode(context, "capture", {
    numberOfOutputs: 0,
    channelCount: 1,
    channelCountMode: "explicit",
  });
  context.createMediaStreamSource(stream).connect(node);
  const close = () => {
    node.port.onmessage = null;
    for (const track of stream.getTracks()) track.stop();
    if (context.state !== "closed") context.close().catch(() => {});
  };
  return { rate: context.sampleRate, port: node.port, close };
}

function caption(microphone) {
  const query = new URLSearchParams({ rate: microphone.rate, language: find("#language").value, keep: true });
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/v1/live?${query}`);
  const stop = () => {
    microphone.close();
    socket.send("end");
    showState("Finishing");
  };
  const send = ({ data: block }) => {
    find("#level").value = Math.sqrt(block.reduce((most, sample) => Math.max(most, sample), 0) / 32768);
    socket.send(block);
    if (socket.bufferedAmount < MOST_UNSENT_BYTES) return;
    tell("#trouble", "The server cannot keep up with the speech, so the captions have stopped.");
    stop();
  };
  let kept = null;
  const heard = {
    ready: ({ vtt, job }) => {
      kept = { job, began: new Date() };
      file = [vtt];
      find("#said").replaceChildren();
      find("#save").disabled = true;
      microphone.port.onmessage = send;
      stopListening = stop;
      showState("On air", "Stop");
    },
    cue: showCue,
    notice: ({ message }) => tell("#notice", forPage(message)),
    error: ({ message }) => tell("#trouble", forPage(message)),
  };
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    heard[message.type](message);
  };
  socket.onclose = ({ code }) => {
    microphone.close();
    stopListening = null;
    showState("Off air", "Start");
    if (kept && file.length > 1) showKept(kept);
    if (code !== 1000 && find("#trouble").hidden) tell("#trouble", UNREACHABLE);
  };
}

find("#listen").onclick = async () => {
  if (stopListening) return stopListening();
  tell("#trouble");
  tell("#notice");
  showState("Getting ready");
  try {
    caption(await openMicrophone());
  } catch (error) {
    tell("#trouble", `The microphone cannot be used: ${error.message}.`);
    showState("Off air", "Start");
  }
};
find("#save").onclick = () => saveAs(new Blob(file, { type: "text/vtt" }), "live.vtt");
find("#enlarge").onclick = () => find("#screen").requestFullscreen();
showSite();
