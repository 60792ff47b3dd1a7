// What the list of files and the live page share.
import { find } from "../../page/assets/dom.js";
import { showTheme } from "../../page/assets/theme.js";

const LANGUAGES = {
  "": "Detect",
  en: "English",
  pt: "Portuguese",
  zh: "Mandarin",
  "zh-TW": "Mandarin, Traditional",
  es: "Spanish",
  fr: "French",
  de: "German",
  it: "Italian",
};

export function showSite() {
  showTheme();
  find(`nav [href="${location.pathname}"]`).ariaCurrent = "page";
  find("#language").append(...Object.entries(LANGUAGES).map(([tag, name]) => new Option(name, tag)));
}
