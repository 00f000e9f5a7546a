// Module 03: the job, one of its tasks and one of that task's attempts, each on a diagram of its real table.
import { h } from "viewer/dom.js";
import { arrow, box, byName, text } from "viewer/shapes.js";
import { layOut, readTable } from "viewer/views/diagram.js";
import { list, panel } from "viewer/widgets.js";

const COLUMNS = [["job", "Job", 0.39], ["task", "Task", 0.285], ["attempt", "Attempt", 0.325]];
const GAP = 8, HEAD = 70, FOOT = 54, CHIP = 46, MOST_QUEUED = 12;

const kindOf = id => /^job\d+(\.s\d+\.t\d+(\.a\d+)?)?$/.test(id) && [, "job", , "task", "attempt"][id.split(".").length];
const taskOf = id => id.split(".").slice(0, 3).join(".");

export const machines = {
  start: () => ({ tables: new Map(), machines: new Map(), queue: new Map(), latest: null, latestBelowJob: null }),

  apply(state, { kind, subject, details }) {
    if (details.table) state.tables.set(details.table, readTable(details));
    if (kind === "SEND") state.queue.set(details.id, details);
    if (kind === "DELIVER") state.queue.delete(details.id);
    const table = state.tables.get(kindOf(subject));
    if (!table || kind === "SEND" || !details.message) return;
    const present = state.machines.get(subject)?.state ?? table.initial;
    const to = kind === "TRANSITION" ? details.to : present;
    state.machines.set(subject, { state: to, from: present, on: details.message, invalid: kind === "FAULT" });
    state.latest = subject;
    if (kindOf(subject) !== "job") state.latestBelowJob = subject;
  },

  headline: ({ kind, subject, text: words, details }) =>
    kind === "TRANSITION" ? details.to !== undefined && `${subject} → ${details.to}` : `${subject} ${words}`.trim(),

  draw(state, context) {
    const shown = shownOf(state, context.ui);
    let x = 0;
    return COLUMNS.filter(([kind]) => state.tables.has(kind)).map(([kind, title, share]) => {
      const area = { x: x + 1, y: 1, width: share * (context.width + GAP) - GAP - 2, height: context.height - 2 };
      x += area.width + GAP + 2;
      return h("g", { "data-table": kind }, column(state, kind, title, shown, area, context));
    });
  },

  panels: ({ queue }) => panel("queue", `Event queue: ${queue.size}`, [...queue.values()].slice(0, MOST_QUEUED)
    .map(({ message, to }) => h("li", {}, h("span", {}, message, h("small", {}, "for " + to))))),

  tools(state, { ui, choose, can, press }) {
    const ids = [...state.machines.keys()].sort(byName);
    if (!can("inject") || ids.length === 0) return false;
    const id = ids.includes(ui.machine) ? ui.machine : ids[0];
    const { types, rows } = state.tables.get(kindOf(id)), present = state.machines.get(id).state;
    const type = types.includes(ui.type) ? ui.type : types[0];
    const label = each => rows.some(row => row.from === present && row.on === each) ? each : `${each} (no transition)`;
    return [
      h("label", {}, "To", list("machine", ids, id, machine => choose({ machine }))),
      h("label", {}, "send", list("type", types.map(each => [each, label(each)]), type, chosen => choose({ type: chosen }))),
      h("button", { id: "do-inject", class: "harm", onclick: () => press("inject", `${id} ${type}`) }, "Post it"),
      h("span", { class: "spring" }),
      h("button", { id: "follow", "aria-pressed": String(!isPinned(state, ui)), onclick: () => choose({ machine: null }) }, "Follow events"),
    ];
  },
};

const isPinned = (state, ui) => state.machines.has(ui.machine) && kindOf(ui.machine) !== "job";

/** The machine that was pointed at or else the last to move, with the task or the latest attempt that goes with it. */
function shownOf(state, ui) {
  const ids = [...state.machines.keys()].sort(byName);
  const focus = (isPinned(state, ui) ? ui.machine : state.latestBelowJob) ?? "";
  const attempts = ids.filter(id => kindOf(id) === "attempt" && taskOf(id) === taskOf(focus));
  return {
    job: { id: ids[0], choices: [] },
    task: { id: taskOf(focus), choices: ids.filter(id => kindOf(id) === "task") },
    attempt: { id: attempts.includes(focus) ? focus : attempts.at(-1), choices: attempts.slice(-5) },
  };
}

function column(state, kind, title, shown, area, { choose }) {
  const table = state.tables.get(kind), { id, choices } = shown[kind], machine = state.machines.get(id);
  const { boxes, route } = layOut(table, { ...area, y: area.y + HEAD, height: area.height - HEAD - FOOT });
  const tone = machine?.invalid ? "bad" : "accent", isLatest = id === state.latest;
  const present = machine?.state ?? (kind === "job" && table.initial);
  return [
    box(area, "card"),
    text(area.x + 12, 22, title, 22, "strong"),
    machine && text(area.x + area.width - 12, 23, id, 17, "quiet end"),
    choices.map((each, index) => h("g", { role: "button", "data-name": each, onclick: () => choose({ machine: each }) },
      box({ x: area.x + 10 + index * (CHIP + 2), y: 42, width: CHIP, height: 25 }, each === id ? "accent tinted" : "well", 6),
      text(area.x + 10 + index * (CHIP + 2) + CHIP / 2, 55, each.split(".").slice(kind === "task" ? 1 : 3).join("."), 15, each === id ? "middle strong" : "middle"))),
    table.arcs.map(arc => arrow(route(arc.from, arc.to), "quiet thin", 7)),
    machine && machine.from !== machine.state && h("g", { class: "lit" }, arrow(route(machine.from, machine.state), "accent bold", 12)),
    [...boxes].map(([name, place]) => stateBox(name, place, name === present && tone)),
    machine && caption(machine, area, isLatest ? tone : "quiet"),
  ];
}

function stateBox(name, place, tone) {
  const size = Math.min(16, (place.width - 6) / (0.7 * Math.min(name.replace(/[_I]/g, "").length + 1, 13)));
  const cut = name.length > 14 ? name.lastIndexOf("_") + 1 : 0;
  const lines = cut ? [name.slice(0, cut), name.slice(cut)] : [name];
  return h("g", { class: tone && "current " + tone },
    box(place, tone ? "solid" : "well", tone ? place.height / 2 : 5),
    lines.map((words, index) => text(place.middle, place.y + place.height / 2 + (index - (lines.length - 1) / 2) * size * 1.1,
      words, size, tone ? "middle strong inverse" : "middle")));
}

function caption({ from, on, state, invalid }, area, tone) {
  const middle = area.x + area.width / 2, top = area.y + area.height - FOOT;
  const outcome = invalid ? `▲ invalid at ${from}` : from === state ? "no change of state" : `from ${from}`;
  const fitted = words => Math.min(17, (area.width - 24) / (0.68 * words.length));
  return h("g", { class: "caption " + tone },
    box({ x: area.x + 6, y: top, width: area.width - 12, height: FOOT - 6 }, "washed", 6),
    text(middle, top + 14, on, fitted(on), "middle strong"),
    text(middle, top + 34, outcome, fitted(outcome), "middle"));
}
