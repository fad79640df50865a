import { svg } from "../dom.js";
import { t } from "../words.js";

const [WIDTH, HEIGHT, LEFT, MARGIN] = [420, 160, 44, 12];
const ROUND = 50;

/** A line graph of at least two ratings, oldest first. */
export function ratingGraph(ratings) {
  const low = Math.floor((Math.min(...ratings) - 1) / ROUND) * ROUND;
  const high = Math.ceil((Math.max(...ratings) + 1) / ROUND) * ROUND;
  const x = (index) => LEFT + (index * (WIDTH - LEFT - MARGIN)) / (ratings.length - 1);
  const y = (rating) => MARGIN + ((high - rating) * (HEIGHT - 2 * MARGIN)) / (high - low);
  const points = ratings.map((rating, index) => `${x(index)},${y(rating)}`).join(" ");
  const label = t("profile.graph", { first: ratings[0], last: ratings.at(-1) });
  return svg(
    "svg.graph",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    [low, (low + high) / 2, high].map((level) => [
      svg("line", { x1: LEFT, x2: WIDTH - MARGIN, y1: y(level), y2: y(level) }),
      svg("text", { x: LEFT - 8, y: y(level) + 4 }, level),
    ]),
    svg("polygon", { points: `${LEFT},${y(low)} ${points} ${WIDTH - MARGIN},${y(low)}` }),
    svg("polyline", { points }),
    ratings.map((rating, index) =>
      svg("circle", { cx: x(index), cy: y(rating), r: 3 }, svg("title", rating)),
    ),
  );
}
