// Any trace: a lane for each node, time running down, an arrow for each message and a band for each fault.
// It reads the rows around the cursor instead of a state, so it can stand in for any other view.
import { h } from "viewer/dom.js";
import { arrow, box, byName, clip, line, seconds, text, widthOf } from "viewer/shapes.js";
import { list } from "viewer/widgets.js";

const ROW = 27, TOP = 34, FOOT = 28, TIMES = 92, AHEAD = 3;

/** How far from the cursor it looks for rows to show, lanes and open faults. */
const REACH = 6_000;

const FILTERS = {
  network: ["messages between nodes", row => row.key || "frame" in row.details || !["SEND", "DELIVER", "GAUGE"].includes(row.kind)
    || (row.subject === row.node && "to" in row.details)],
  all: ["every event", () => true],
  key: ["key events only", row => row.key],
};

export const lanes = {
  scrolls: true,
  start: () => ({}),
  apply() {},
  shows: (row, ui) => FILTERS[ui.show][1](row),

  tools: (state, { ui, choose }) => [
    h("label", {}, "Show", list("show", Object.entries(FILTERS).map(([name, [label]]) => [name, label]), ui.show, show => choose({ show }))),
    h("label", {}, "▲ fault   ◆ transition   ✕ lost   ○ unread   ■ violation".replaceAll(" ", "\u00a0")),
  ],

  draw(state, { tape, ui, width, height }) {
    const room = Math.max(2, Math.floor((height - TOP - FOOT) / ROW));
    const shows = row => lanes.shows(row, ui);
    const earlier = tape.rows.slice(Math.max(0, tape.cursor - REACH), tape.cursor);
    const future = tape.rows.slice(tape.cursor, tape.cursor + REACH).filter(shows).slice(0, AHEAD);
    const past = earlier.filter(shows).slice(-Math.max(1, room - future.length));
    const rows = [...past, ...future];
    const grid = gridFor(earlier, rows, width);
    return [
      box({ x: 1, y: 1, width: width - 2, height: height - 2 }, "card"),
      past.length > 0 && box({ x: 4, y: grid.y(past.length - 1) - ROW / 2, width: width - 8, height: ROW }, "accent washed", 5),
      grid.nodes.map(node => [
        text(grid.x(node), 18, clip(node, grid.lane + 6, 16).replace(/^wor.*…$/, node.replace("worker-", "w")), 16, "strong middle"),
        line(grid.x(node), TOP, grid.x(node), height - FOOT, "hairline"),
      ]),
      bands(earlier, past, grid),
      ui.show !== "key" && arrows(past, grid),
      rows.map((row, index) => entry(row, grid.y(index), index >= past.length, grid, width)),
      text(12, height - FOOT / 2, clip(details(past.at(-1)), width - 24, 15), 15, "quiet"),
    ];
  },
};

/** Lanes keep their places while they all fit. With more, only the nodes on the screen have one. */
function gridFor(earlier, rows, width) {
  const named = some => [...new Set(some.map(row => row.node))].sort(byName);
  const all = named([...earlier, ...rows]);
  const nodes = all.length <= 8 ? all : named(rows);
  const lane = Math.min(Math.max(110, ...nodes.map(node => widthOf(node, 16))), (width * 0.48) / Math.max(1, nodes.length));
  return {
    nodes, lane,
    x: node => TIMES + lane * (nodes.indexOf(node) + 0.5),
    y: index => TOP + ROW * (index + 0.5),
    words: TIMES + lane * nodes.length + 10,
  };
}

function bands(earlier, past, grid) {
  const open = new Map(), spans = [];
  const band = (begun, ended) => {
    const top = past.includes(begun) ? grid.y(past.indexOf(begun)) : TOP;
    const bottom = grid.y(past.indexOf(ended));
    return grid.nodes.includes(begun.node) && past.includes(ended)
      && box({ x: grid.x(begun.node) - 10, y: top, width: 20, height: bottom - top }, "warn tinted thin", 4);
  };
  for (const row of earlier) {
    const { id, fault } = row.details;
    if (row.kind === "FAULT" && id !== undefined && fault !== "RESTART") {
      open.set(id, row);
    } else if (row.kind === "END" && open.has(id)) {
      spans.push(band(open.get(id), row));
      open.delete(id);
    }
  }
  return [spans, [...open.values()].map(begun => band(begun, past.at(-1)))];
}

function arrows(past, grid) {
  const unread = new Map(), shapes = [];
  const hasLanes = ({ from, to }) => from !== to && grid.nodes.includes(from) && grid.nodes.includes(to);
  past.forEach(({ kind, details }, index) => {
    if (!hasLanes(details)) return;
    const id = details.id ?? [details.from, details.to, details.message].join();
    const here = grid.y(index);
    if (kind === "SEND") {
      unread.set(id, { details, y: here });
    } else if (kind === "DELIVER" || kind === "DROP") {
      const from = [grid.x(details.from), unread.get(id)?.y ?? TOP], to = [grid.x(details.to), here];
      unread.delete(id);
      shapes.push(kind === "DROP" ? line(...from, ...to, "quiet stroke dashed") : arrow([from, to], "accent"));
    }
  });
  return [shapes, [...unread.values()].map(({ details, y }) => [
    line(grid.x(details.from), y, grid.x(details.to), y, "accent stroke dotted"),
    h("circle", { cx: grid.x(details.to), cy: y, r: 5, class: "accent tinted" }),
  ])];
}

function entry(row, y, isFuture, grid, width) {
  const [mark, tone] = markOf(row);
  const words = row.line + (mark === "■" ? "   ← violation" : "");
  return h("g", { class: "row " + (isFuture ? "future" : "past") },
    h("title", {}, row.line),
    text(TIMES - 8, y, seconds(row.nanos, 3) + "s", 16, "quiet end"),
    text(grid.x(row.node), y, mark, 18, "middle " + tone),
    text(grid.words, y, clip(words, (width - grid.words) * 1.08, 17), 17, row.key && tone === "quiet" ? "strong" : tone + (row.key ? " strong" : "")));
}

function markOf({ kind, details }) {
  if ("rule" in details) return ["■", "bad"];
  if (kind === "FAULT") return ["▲", "warn"];
  if ("fault" in details) return ["△", "warn"];
  if (kind === "TRANSITION") return ["◆", ""];
  return [kind === "DROP" ? "✕" : "•", "quiet"];
}

function details(row) {
  return row ? [`Step ${row.step}`, row.kind, ...Object.entries(row.details).map(pair => pair.join(": "))].join("  ·  ").replaceAll("\n", " ") : "";
}
