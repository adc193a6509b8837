import { follow, state, update } from "../state.ts";
import { byId } from "./dom.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
const button = byId("theme");

/** The options that make a picture fill `holder` in the page's theme. */
export function pictureOptions(holder: HTMLElement) {
  const width = Math.max(240, holder.clientWidth);
  const height = Math.round(Math.max(350, width * 0.76));
  return { width, height, theme: state.isDark ? "dark" : "light" } as const;
}

system.onchange = () => update({ isDark: system.matches });
button.onclick = () => update({ isDark: !state.isDark });
update({ isDark: system.matches });
follow(
  ({ isDark }) => [isDark],
  (isDark) => {
    document.documentElement.style.colorScheme = isDark ? "dark" : "light";
    button.ariaPressed = String(isDark);
  },
);
