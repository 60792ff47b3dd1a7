// The logo, and the choice of light or dark, which every page shares and the browser remembers.
import { find } from "./dom.js";

const THEME_KEY = "earmark-theme";

/** A browser that is set to keep no data throws at any use of its storage. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

export function showTheme() {
  const { style } = document.documentElement;
  style.colorScheme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
  find(".brand img").src = find("link[rel=icon]").href;
  find("#theme").onclick = () => {
    const dark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
  };
}
