// A card for each rating scale: its mean, its net promoter score, and how many gave each point.
import { element } from "./dom.js";
import { count, t } from "./words/index.js";

/** @import { Flow, Rating } from "./api.js" */

/** @type {(flow: Flow, ratings: Rating[]) => HTMLElement[]} */
export function ratingCards(flow, ratings) {
  return ratings.flatMap(({ step, field, min, counts, mean, netPromoterScore }) => {
    if (mean === undefined) return [];
    const label = flow.places.find((place) => place.step === step && place.field === field)?.label ?? field;
    const figures = [
      t("mean", count(Math.round(mean * 10) / 10)),
      netPromoterScore !== undefined && t("netPromoterScore", count(Math.round(netPromoterScore) || 0)),
      t("ratedBy", count(counts.reduce((sum, one) => sum + one))),
    ];
    const bars = counts.map((amount, index) => bar(min + index, amount, Math.max(...counts)));
    return element(
      "div",
      { class: "card funnel rating" },
      element("h2", { dir: "auto" }, label),
      element(
        "div",
        {},
        element(
          "p",
          { class: "figures" },
          figures.map((figure) => figure && element("span", {}, figure)),
        ),
        element("dl", {}, bars.toReversed()),
      ),
    );
  });
}

/** @type {(point: number, amount: number, most: number) => HTMLElement} */
function bar(point, amount, most) {
  const filled = element("span", { class: "went-on" });
  filled.style.width = `${(100 * amount) / most}%`;
  return element(
    "div",
    {},
    element("dt", {}, count(point)),
    element("dd", {}, element("span", { class: "track" }, filled), element("span", {}, count(amount))),
  );
}
