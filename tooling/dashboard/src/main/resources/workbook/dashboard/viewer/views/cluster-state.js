// What a cluster's trace says of it: who is there, what the master believes, what is on the wire, and how the job goes.
import { remember } from "viewer/shapes.js";
import { parseStageGraph } from "viewer/views/stage-graph.js";

/** A frozen master can leave any number of frames unread. */
const MOST_FLIGHTS = 400;
const MOST_ECHOES = 40;

export const start = () => ({
  master: null,
  workers: new Map(),
  job: null,
  apps: null,
  pids: new Map(),
  faults: new Map(),
  flights: new Map(),
  /** Messages with no flight to follow: those that were lost, and a real network's, which are there at once. */
  echoes: [],
});

export function apply(state, row) {
  const { kind, node, details } = row;
  if (details.about) {
    NEWS.get(details.about)?.(state, row);
  } else if (kind === "FAULT" && details.fault !== "RESTART") {
    state.faults.set(details.id, { node, kind: details.fault });
  } else if (kind === "END") {
    state.faults.delete(details.id);
  } else if (details.message) {
    travel(state, row);
  }
}

export const faultsOf = (state, node) => [...state.faults.values()].filter(fault => fault.node === node).map(fault => fault.kind);

function travel(state, { kind, nanos, details: { frame, from, to, message } }) {
  if (kind === "SEND" && frame) {
    state.flights.set(frame, { frame, from, to, message, nanos });
    if (state.flights.size > MOST_FLIGHTS) state.flights.delete(state.flights.keys().next().value);
    return;
  }
  state.flights.delete(frame);
  if (kind !== "DELIVER") {
    remember(state.echoes, { from, to, message, nanos, lost: kind === "DROP" }, MOST_ECHOES);
  } else if (to === "master" && state.workers.has(from)) {
    state.workers.get(from).heard = nanos;
  }
}

function workerNamed(state, name) {
  if (!state.workers.has(name)) state.workers.set(name, { cores: 0, taken: 0 });
  return state.workers.get(name);
}

const NEWS = new Map(Object.entries({
  master(state, { details }) {
    state.master = { timeout: Number(details.timeout), status: "ALIVE", crashes: 0 };
    state.workers.forEach(worker => Object.assign(worker, { known: undefined, heard: undefined }));
  },
  status: ({ master }, { details }) => master && (master.status = details.to),
  crash: ({ master }) => master && master.crashes++,
  timers: ({ master }, { details }) => master && (master.timers = details.value),
  census: ({ master }, { details }) => master && (master.census = details.value),
  process: (state, { node, details }) => state.pids.set(node, details.pid),
  apps: (state, { details }) => (state.apps = details.lines.split("\n").filter(Boolean).map(each => each.split("\t"))),
  worker: (state, { node, details }) => Object.assign(workerNamed(state, node), { cores: Number(details.cores), taken: 0 }),
  member: (state, { details }) => (workerNamed(state, details.worker).known = details.to),
  heard: (state, { node, nanos, details }) => (workerNamed(state, node).heard = nanos - details.ago),
  gone: (state, { node }) => state.workers.delete(node),
  cores: (state, { node, details }) => (workerNamed(state, node).taken += Number(details.change)),
  plan(state, { node, details }) {
    const stages = details.stages.split("\n").map(stage => stage.split(" "))
      .map(([name, count]) => ({ name, tasks: Array.from({ length: Math.min(1_000, count) }, () => ({})) }));
    state.job = { driver: node, status: "NEW", stages, words: [] };
    if (details.graph) Object.assign(state.job, { hasGraph: true, stages: parseStageGraph(stages, details.graph) });
  },
  attempt({ job }, { details }) {
    const task = job?.stages[details.stage]?.tasks[details.task];
    if (task) Object.assign(task, { state: details.to, worker: details.worker || task.worker });
    if (task && details.from === "SUCCEEDED") task.outputLost = true;
  },
  job: ({ job }, { details }) => job && (job.status = details.to),
  words: ({ job }, { details }) => job && (job.words = details.lines.split("\n").filter(Boolean).map(each => each.split("\t"))),
}));
