// Each of these modules sets its part of the page to follow the state.
import "./data/picker.ts";
import "./data/preview.ts";
import "./form/failure.ts";
import "./analyse/model-form.ts";
import "./analyse/results.ts";
import "./analyse/kept.ts";
import { byId, messageOf, showError } from "./shared/dom.ts";
import { follow, update } from "./state.ts";

function followAddress(): void {
  update({ view: location.hash === "#learn" ? "learn" : "analyse" });
}

addEventListener("hashchange", followAddress);
followAddress();

follow(
  ({ view, outline }) => [view, outline !== undefined],
  (view, isOpen) => {
    for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a"))
      link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
    document.body.classList.toggle("learning", view === "learn");
    byId("analyse").hidden = view !== "analyse" || !isOpen;
    byId("learn").hidden = view !== "learn";
    // The lesson brings the library of charts, which the first screen should not wait for.
    if (view === "learn")
      import("./learn/lesson.ts").catch((error) => showError(byId("no-descent"), messageOf(error)));
  },
);
