// Module 04: the actor tree with each mailbox, and under each actor its lifeline in a sequence diagram.
import { h } from "viewer/dom.js";
import { arrow, box, byName, choosable, clip, line, path, remember, SECOND, seconds, text } from "viewer/shapes.js";

const LEVEL = 58, CARD = 68, ROW = 30, OUTSIDE = 96, MOST_ROWS = 30, SLOTS = 6;

/** How long an actor's card shows what has just befallen it. */
const NEWS_LASTS = 3 * SECOND;

const depthOf = actor => actor.split("/").length - 3;
const parentOf = actor => actor.slice(0, actor.lastIndexOf("/"));

export const actors = {
  start: () => ({ actors: new Map(), rows: [], report: null }),

  apply(state, { kind, subject, text: words, nanos, details }) {
    const name = kind === "SEND" ? details.to : subject;
    if (!name?.startsWith("/user/")) return;
    if (!state.actors.has(name)) state.actors.set(name, { mail: 0, restarts: 0 });
    const actor = state.actors.get(name);
    if (kind === "SEND") {
      actor.mail++;
      return;
    }
    if (kind === "DELIVER" || kind === "DROP") {
      actor.mail = Math.max(0, actor.mail - 1);
      remember(state.rows, { nanos, from: details.from, to: name, label: details.message, lost: kind === "DROP" }, MOST_ROWS);
      return;
    }
    if (details.counted) {
      state.report = details;
      return;
    }
    if (kind === "TRANSITION") actor.stopped = details.to === "stopped";
    if (details.to === "restarted") actor.restarts++;
    const label = kind === "FAULT" ? "▲ throws" : details.directive ? "◆ " + details.directive : details.to ?? words;
    const tone = kind === "FAULT" || actor.stopped ? "bad" : details.directive ? "warn" : "good";
    if (details.to !== "started" || actor.news) actor.news = { nanos, label, tone };
    remember(state.rows, { nanos, to: name, label, tone }, MOST_ROWS);
  },

  headline: ({ subject, text: words, details }) =>
    subject.startsWith("/") && details.to !== "started" && `${subject.split("/").at(-1)} ${words}`,

  members: state => [...state.actors.keys()].sort((a, b) => depthOf(b) - depthOf(a) || byName(a, b)),

  panels: () => [],

  draw(state, context) {
    const { width, height } = context;
    const hasChildren = name => [...state.actors.keys()].some(other => parentOf(other) === name);
    const names = [...state.actors.keys()].sort((a, b) => depthOf(a) - depthOf(b) || hasChildren(a) - hasChildren(b) || byName(a, b));
    const lane = Math.min(170, (width - OUTSIDE) / Math.max(1, names.length));
    const x = name => (names.includes(name) ? OUTSIDE + lane * (names.indexOf(name) + 0.5) : OUTSIDE - 22);
    const place = name => ({ x: x(name) - lane / 2 + 5, y: 5 + LEVEL * depthOf(name), width: lane - 10, height: CARD });
    const top = 2 * LEVEL + CARD + 16;
    const rows = state.rows.slice(-Math.max(1, Math.floor((height - top - 8) / ROW)));
    return [
      box({ x: 1, y: top, width: width - 2, height: height - top - 1 }, "card"),
      text(OUTSIDE - 22, top - 14, "outside", 16, "quiet middle"),
      line(x(""), top, x(""), height - 4, "hairline dotted"),
      names.map(name => line(x(name), place(name).y + CARD, x(name), height - 4, "hairline")),
      names.filter(name => state.actors.has(parentOf(name))).map(name => {
        const parent = place(parentOf(name)), y = parent.y + CARD / 2;
        return path([[parent.x + parent.width, y], [x(name), y], [x(name), place(name).y]], "stroke");
      }),
      names.map(name => choosable(name, place(name), context, card(name, state.actors.get(name), place(name), context.time))),
      state.report && tally(state.report, width),
      rows.map((row, index) => h("g", { class: "row" }, entry(row, x, top + 6 + ROW * (index + 0.6)))),
    ];
  },
};

function card(name, { mail, restarts, stopped, news }, place, time) {
  const recent = news && (stopped || time - news.nanos < NEWS_LASTS) && news;
  const left = place.x + 8, slot = (place.width - 48) / SLOTS;
  return [
    box(place, recent ? `tinted ${recent.tone} ${stopped ? "dashed" : ""}` : "card"),
    text(left, place.y + 15, clip(name.split("/").at(-1), place.width - 12, 18), 18, "strong"),
    text(left, place.y + 35, recent ? recent.label : restarts > 0 ? `restarts: ${restarts}` : "mailbox", 15, recent ? "strong " + recent.tone : "quiet"),
    Array.from({ length: SLOTS }, (_, index) =>
      box({ x: left + index * slot, y: place.y + 48, width: slot - 2, height: 13 }, index < mail ? "accent solid" : "well", 2)),
    text(place.x + place.width - 8, place.y + 54, mail, 19, mail > 0 ? "mail strong end accent" : "mail end quiet"),
  ];
}

function tally({ sent, counted }, width) {
  const lost = sent - counted;
  return h("g", { id: "tally" },
    text(width - 4, 20, `${sent} words sent, ${counted} counted`, 22, "strong end"),
    text(width - 4, 48, lost > 0 ? `▲ ${lost} lost` : lost === 0 ? "✓ none lost" : "the reader restarted", 20, "strong end " + (lost > 0 ? "bad" : "good")));
}

function entry({ nanos, from, to, label, lost, tone }, x, y) {
  const clock = text(8, y, seconds(nanos), 15, "quiet");
  if (tone) {
    return [clock, box({ x: x(to) - 58, y: y - 13, width: 116, height: 26 }, "tinted " + tone, 13), text(x(to), y, clip(label, 116, 16), 16, "middle strong " + tone)];
  }
  const toward = Math.sign(x(to) - x(from)) || 1;
  return [
    clock,
    lost ? [line(x(from), y + 6, x(to), y + 6, "bad stroke dashed"), text(x(to), y + 6, "✕", 20, "bad middle strong")]
      : arrow([[x(from), y + 6], [x(to), y + 6]], "accent"),
    text(x(to) - toward * 14, y - 6, lost ? label + ": dead letter" : label, 17, (toward > 0 ? "end " : "") + (lost ? "bad" : "")),
  ];
}
