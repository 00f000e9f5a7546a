// Module 05: the master and the driver above, the workers below, and the messages on their way between them.
import { h } from "viewer/dom.js";
import { byName, choosable, line, SECOND, text, widthOf } from "viewer/shapes.js";
import { appsCard, driverCard, masterCard, shortName, workerCard } from "viewer/views/cluster-cards.js";
import { apply, faultsOf, start } from "viewer/views/cluster-state.js";
import { panel } from "viewer/widgets.js";

const TOP = 178, MARGIN = 5, MOST_IN_ONE_ROW = 5, MOST_CARDS = 120, MOST_LABELS = 10, MOST_LISTED = 40;

/** A message is drawn as if it took this long. One that takes longer waits just short of its receiver. */
const FLIGHT = 0.4 * SECOND;

/** These are labelled last, when there is not room for all. */
const ROUTINE = /Heartbeat|Poll|Status|Grant|StillHere|Chunk/;

const workersOf = state => [...state.workers.keys()].sort(byName);

export const cluster = {
  start,
  apply,

  headline({ line, subject, text: words, details }) {
    if (details.about === "attempt") return (details.to === "FAILED" || details.from === "SUCCEEDED") && `${subject} ${words}`;
    return details.about !== "cores" && line.replace(" from now on", "");
  },

  members: state => [...workersOf(state), ...(state.master ? ["master"] : []), ...(state.job ? [state.job.driver] : [])],

  panels(state, { can, press }) {
    if (state.pids.size > 0 || state.apps) return [];
    const title = `In flight: ${state.flights.size}` + (can("deliver") ? " · pick the next" : "");
    // What a frozen node has yet to read would crowd out the messages that can still be picked.
    const isHeld = ({ to }) => faultsOf(state, to).includes("PAUSE");
    return panel("flights", title, [...state.flights.values()].sort((a, b) => isHeld(a) - isHeld(b)).slice(0, MOST_LISTED).map(({ frame, from, to, message }) =>
      h("li", {}, h("button", { "data-frame": frame, disabled: !can("deliver"), onclick: () => press("deliver", frame) },
        h("span", {}, message), h("small", {}, `${shortName(from)} → ${shortName(to)}`)))));
  },

  draw(state, context) {
    const { width, height, time } = context;
    if (!state.master) return text(width / 2, height / 2, "The master is starting.", 24, "quiet middle");
    const master = { x: MARGIN, y: MARGIN, width: 220, height: TOP };
    const driver = { x: 346, y: MARGIN, width: width - 346 - MARGIN, height: TOP };
    const names = workersOf(state), places = grid(names.slice(0, MOST_CARDS), width, height);
    const placeOf = node => (node === "master" ? master : node.startsWith("driver") ? driver : places.get(node));
    const isCut = node => faultsOf(state, node).includes("PARTITION");
    // With more than one row of workers there is no room for links or labels, and messages pass behind the cards.
    const isSmall = names.length <= MOST_IN_ONE_ROW;
    const links = [...(isSmall ? names : []), ...(state.job ? [state.job.driver] : [])];
    const isLossy = [...state.faults.values()].some(fault => fault.kind === "LOSS");
    return [
      links.map(node => {
        const from = along(placeOf(node), master, 0), to = along(placeOf(node), master, 1);
        return line(...from, ...to, isCut(node) || isCut("master") ? "bad stroke dotted" : "hairline");
      }),
      !isSmall && traffic(state, placeOf, time, false),
      choosable("master", master, context, masterCard(state, master)),
      state.job && choosable(state.job.driver, driver, context, driverCard(state, driver)),
      state.apps && appsCard(state, driver),
      [...places].map(([name, place]) => choosable(name, place, context, workerCard(state, name, place, time))),
      names.length === 0 && text(width / 2, height * 0.72, "No worker has registered yet.", 24, "quiet middle"),
      text(width - MARGIN, TOP + 24, [isLossy && "▲ the network loses messages", names.length > MOST_CARDS && `workers not shown: ${names.length - MOST_CARDS}`]
        .filter(Boolean).join("   "), 18, "warning warn strong end"),
      isSmall && traffic(state, placeOf, time, true),
    ];
  },
};

function grid(names, width, height) {
  const columns = names.length <= MOST_IN_ONE_ROW ? Math.max(1, names.length) : Math.ceil(Math.sqrt(names.length * 2));
  const rows = Math.ceil(names.length / columns), gap = rows > 2 ? 7 : 12;
  const cell = {
    width: Math.min(290, (width - 2 * MARGIN + gap) / columns),
    height: Math.min(rows > 1 ? 110 : 188, (height - TOP - (rows > 1 ? 52 : 120)) / rows),
  };
  const left = (width - columns * cell.width + gap) / 2, top = height - MARGIN + gap - rows * cell.height;
  return new Map(names.map((name, index) => [name, {
    x: left + cell.width * (index % columns), y: top + cell.height * Math.floor(index / columns),
    width: cell.width - gap, height: cell.height - gap,
  }]));
}

/** The point at this share of the way from one card to another. */
function along(from, to, share) {
  const isAbove = place => place.y === MARGIN;
  const port = (place, other) => !isAbove(place) ? [place.x + place.width / 2, place.y]
    : isAbove(other) ? [place.x + (other.x > place.x ? place.width : 0), place.y + place.height / 2]
      : [place.x + place.width / 2, place.y + place.height];
  const [x1, y1] = port(from, to), [x2, y2] = port(to, from);
  const hop = isAbove(from) || isAbove(to) ? 0 : 180 * share * (1 - share);
  return [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share - hop];
}

function traffic({ flights, echoes }, placeOf, time, labelled) {
  const recent = echoes.filter(echo => time - echo.nanos < FLIGHT * (echo.lost ? 2 : 1));
  const messages = [...flights.values(), ...recent].filter(({ from, to }) => placeOf(from ?? "") && placeOf(to ?? ""))
    .sort((a, b) => ROUTINE.test(a.message) - ROUTINE.test(b.message));
  const labels = [];
  return messages.map(({ from, to, message, nanos, lost }) => {
    const share = lost ? 0.95 : 0.14 + 0.72 * Math.min(1, (time - nanos) / FLIGHT);
    const point = each => along(placeOf(from), placeOf(to), each);
    const [x, y] = point(share), [aheadX, aheadY] = point(share + 0.01), half = widthOf(message, 16) / 2;
    const isSideways = placeOf(from).y === MARGIN && placeOf(to).y === MARGIN;
    const label = isSideways ? { x: point(0.5)[0], y: y + (aheadX > x ? -22 : 22), half } : { x: x + 16 + half, y, half };
    const fits = labelled && !lost && labels.length < MOST_LABELS
      && labels.every(other => Math.abs(other.y - label.y) > 19 || Math.abs(other.x - label.x) > other.half + half + 6);
    if (fits) labels.push(label);
    const turn = (Math.atan2(aheadY - y, aheadX - x) * 180) / Math.PI;
    return h("g", { class: lost ? "message bad" : "message accent" },
      lost ? text(x, y, "✕", labelled ? 24 : 16, "middle strong")
        : h("path", { d: "M10 0-8 8-4 0-8-8z", class: "solid", transform: `translate(${x} ${y}) rotate(${turn}) scale(${labelled ? 1 : 0.65})` }),
      fits && text(label.x, label.y, message, 16, "middle halo strong"));
  });
}
