// The cards of the cluster view: the master, the driver and a worker, large or small.
import { h } from "viewer/dom.js";
import { box, clip, line, seconds, text } from "viewer/shapes.js";
import { faultsOf } from "viewer/views/cluster-state.js";
import { drawStageGraph } from "viewer/views/stage-graph.js";

const FAULTS = new Map([
  ["CRASH", ["✕", "killed", "bad"]], ["PAUSE", ["‖", "paused", "accent"]], ["PARTITION", ["⊘", "isolated", "warn"]], ["SLOW", ["▼", "slow", "warn"]],
]);
const BELIEFS = new Map([["ALIVE", ["✓", "registered", "good"]], ["DEAD", ["▲", "removed", "bad"]]]);
const MOST_CORES = 16;

/** The part that tells one worker from another: its number, its port if it is on loopback, or else its host. */
export const shortName = name => name.replace(/^worker-/, "w").replace(/^127\.0\.0\.1:/, "").replace(/:\d+$/, "");

/** The card's ground, with its name and its faults on the first line. */
function card(state, name, place, size) {
  const faults = [...FAULTS].filter(([kind]) => faultsOf(state, name).includes(kind)).map(([, look]) => look);
  const [mark, word, tone] = faults[0] ?? [];
  const badge = !tone ? "" : size < 20 || faults.length > 1 ? faults.map(([each]) => each).join("") : `${mark} ${word}`;
  const pad = size < 20 ? 6 : 12, room = place.width - 2 * pad - badge.length * (size < 20 ? 12 : 9), y = place.y + size * 0.55 + pad * 0.8;
  return [
    h("title", {}, [name, ...faults.map(([, each]) => each)].join(", ")),
    box(place, tone ? `tinted ${tone} ${word === "killed" ? "dashed" : ""}` : "card"),
    text(place.x + pad, y, clip(clip(name, room, size) === name ? name : shortName(name), room, size), size, "strong"),
    tone && text(place.x + place.width - pad, y, badge, Math.min(size, 18), "badge strong end " + tone),
  ];
}

export function masterCard(state, place) {
  const { status, crashes, timers, census, timeout } = state.master;
  const alive = [...state.workers.values()].filter(worker => worker.known === "ALIVE");
  const sum = field => alive.reduce((total, worker) => total + worker[field], 0);
  const count = census ?? alive.length;
  const lines = timers === undefined
    ? [[`cores in use: ${sum("taken")} of ${sum("cores")}`], [status === "ALIVE" ? `timeout: ${timeout / 1e9} s` : `◆ ${status.toLowerCase()}`, status !== "ALIVE" && "warn strong"]]
    : [[`${crashes ? "▲ " : ""}restarts: ${crashes}`, crashes > 0 && "bad strong"], [`check timers: ${timers}`, timers > 1 && "bad strong"]];
  const pid = state.pids.get("master");
  return h("g", {},
    card(state, "master", place, 24),
    !faultsOf(state, "master").includes("CRASH") && [
      text(place.x + 12, place.y + 72, count, 44, "count strong accent"),
      text(place.x + 22 + 25 * String(count).length, place.y + 78, Number(count) === 1 ? "worker alive" : "workers alive", 19),
      lines.map(([words, style], index) => text(place.x + 12, place.y + 114 + 24 * index, words, 18, style || "")),
      pid && text(place.x + 12, place.y + 162, "process " + pid, 16, "quiet"),
    ]);
}

export function driverCard(state, place) {
  const { driver, status, stages, words, hasGraph } = state.job;
  const listWidth = 178, left = place.x + 84;
  const pitch = Math.min(34, (place.width - 84 - listWidth - 14) / Math.max(...stages.map(stage => stage.tasks.length)));
  const right = place.x + place.width - 12, listLeft = right - listWidth + 16;
  const isWell = faultsOf(state, driver).length === 0;
  return [
    card(state, driver, place, 24),
    text(place.x + 124, place.y + 25, "job " + status, 18, "job strong " + ({ SUCCEEDED: "good", FAILED: "bad" }[status] ?? "quiet")),
    hasGraph && drawStageGraph(stages, { x: place.x + 12, y: place.y + 44, width: listLeft - place.x - 34, height: place.height - 73 }, tile),
    !hasGraph && stages.map(({ name, tasks }, row) => [
      text(place.x + 12, place.y + 66 + 34 * row, clip(name, 72, 18), 18),
      tasks.map((task, index) => tile(task, { x: left + pitch * index, y: place.y + 52 + 34 * row, width: pitch - 3, height: 28 })),
    ]),
    text(place.x + 12, place.y + place.height - 16, hasGraph ? "→ shuffle   ↻ must run again   outline: output lost" : "number: on that worker   ✓ done   ↻ must run again", 15, "quiet"),
    line(listLeft - 12, place.y + 42, listLeft - 12, place.y + place.height - 10, "hairline thin"),
    isWell && text(listLeft, place.y + 25, words.length > 0 ? "top words" : "top words: not yet", 17, "quiet"),
    words.length > 0 && h("g", { id: "words" },
      words.slice(0, 6).map(([word, count], index) => [
        text(listLeft, place.y + 50 + 22 * index, clip(word, listWidth - 26 - 11 * String(count).length, 18), 18, "strong"),
        text(right, place.y + 50 + 22 * index, count, 18, "end accent"),
      ])),
  ];
}

function tile({ state, worker = "" }, place) {
  const [label, ground, ink] = {
    RUNNING: [worker.replace(/^worker-/, "").slice(0, 2), "accent solid", "inverse"],
    SUCCEEDED: ["✓", "good tinted thin", "good"],
    KILLED: ["↻", "warn tinted thin", "warn"],
    FAILED: ["↻", "bad tinted thin", "bad"],
  }[state] ?? ["", "well", ""];
  return h("g", { class: "tile " + (state ?? "") }, box(place, ground, 4), text(place.x + place.width / 2, place.y + place.height / 2, label, 16, "middle strong " + ink));
}

/** All that a master knows of jobs. */
export function appsCard({ apps }, place) {
  return h("g", { id: "apps" },
    box(place, "card"),
    text(place.x + 12, place.y + 23, "applications", 24, "strong"),
    apps.length === 0 && text(place.x + 12, place.y + 62, "None yet. Start one with ./workbook submit.", 18, "quiet"),
    apps.slice(0, 5).map(([name, status, cores], index) => {
      const y = place.y + 58 + 25 * index;
      return [
        text(place.x + 12, y, clip(name, place.width / 2, 18), 18, "strong"),
        text(place.x + place.width * 0.55, y, status, 18),
        text(place.x + place.width - 12, y, cores > 0 ? `cores: ${cores}` : "", 18, "end"),
      ];
    }));
}

export function workerCard(state, name, place, time) {
  const worker = state.workers.get(name), isLarge = place.height >= 150 && place.width >= 170;
  const faults = faultsOf(state, name), timeout = state.master?.timeout ?? 1;
  const watched = worker.heard !== undefined && worker.known !== "DEAD" && !faultsOf(state, "master").includes("CRASH");
  const silence = watched ? Math.max(0, time - worker.heard) : 0, share = worker.known === "DEAD" ? 1 : Math.min(1, silence / timeout);
  const pad = isLarge ? 12 : 6, inner = { x: place.x + pad, width: place.width - 2 * pad };
  const meter = isLarge ? { ...inner, y: place.y + 92, height: 14 } : { ...inner, y: place.y + place.height * 0.5, height: place.height * 0.16 };
  const cores = isLarge ? { ...inner, y: place.y + 118, height: 34 } : { ...inner, y: place.y + place.height * 0.72, height: place.height * 0.16 };
  const [mark, belief, tone] = BELIEFS.get(worker.known) ?? ["", state.master?.timers ? "" : "unknown", "quiet"];
  const pid = state.pids.get(name);
  return [
    card(state, name, place, isLarge ? 22 : Math.min(19, Math.max(12, place.height * 0.32))),
    isLarge && [
      text(inner.x, place.y + 52, belief && `${mark} master: ${belief}`.trim(), 18, "belief strong " + tone),
      watched && text(inner.x, place.y + 78, `heartbeat ${seconds(silence)} s ago`, 17, share > 0.5 ? "silence strong bad" : "silence quiet"),
      pid && text(inner.x, place.y + place.height - 12, "process " + pid, 15, "quiet"),
    ],
    box(meter, "well", 4),
    box({ ...meter, width: meter.width * share }, share > 0.5 ? "bad solid" : "good solid", 4),
    !isLarge && worker.known === "DEAD"
      ? text(inner.x, cores.y + cores.height / 2 + 1, "removed", Math.min(15, place.height * 0.26), "belief strong bad")
      : !faults.includes("CRASH") && coreRow(worker, tasksOn(state, name), cores, isLarge),
  ];
}

function tasksOn({ job }, worker) {
  return (job?.stages ?? []).flatMap(({ name, tasks }) =>
    tasks.flatMap((task, index) => (task.state === "RUNNING" && task.worker === worker ? `${name} ${index}` : [])));
}

/** A core is free, is held by an executor, or runs a task. */
function coreRow({ cores, taken }, tasks, row, labelled) {
  const count = Math.min(cores, MOST_CORES), pitch = row.width / Math.max(1, count);
  return Array.from({ length: count }, (_, index) => {
    const place = { ...row, x: row.x + pitch * index, width: pitch - (index < count - 1 ? 3 : 0) };
    const held = index < Math.ceil((taken * count) / cores), task = held && tasks[index];
    const label = task || (held ? "held" : "free");
    return [
      box(place, task ? "accent solid" : held ? "accent tinted thin" : "well", labelled ? 5 : 2),
      labelled && pitch > 60 && text(place.x + place.width / 2, place.y + place.height / 2, label, 16, task ? "middle strong inverse" : "middle quiet"),
    ];
  });
}
