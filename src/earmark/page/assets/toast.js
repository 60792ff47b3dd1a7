// One passing line that says what just happened.
import { fill, find, make } from "./dom.js";

const TOAST_MS = 8000;
let toastTimer = 0;

/** `action`, a label and a function, becomes a button. */
export function announce(line, action) {
  const toast = find("#toast");
  const hide = () => toast.replaceChildren();
  const act = () => {
    hide();
    action.run();
  };
  const button = action && make("button", { onclick: act }, action.label);
  fill(toast, [make("p", {}, make("span", {}, line), button)]);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hide, TOAST_MS);
}
