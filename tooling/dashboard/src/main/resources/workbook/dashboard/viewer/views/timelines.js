// Modules 01 and 02: a column for each design, with a bar for each task, on one scale.
import { h } from "viewer/dom.js";
import { box, clip, line, path, text } from "viewer/shapes.js";

const GAP = 12, PAD = 16, LABELS = 30, LEGEND = 32;
const millis = nanos => Math.round(nanos / 1e6);

export const timelines = {
  speed: 0.5,
  start: () => new Map(),

  apply(designs, { node, kind, subject, nanos, details }) {
    if (details.tasks) designs.set(node, atItsStart({ nanos, details }));
    const design = designs.get(node);
    if (!design) return;
    const task = design.tasks[/\.t(\d+)\./.exec(subject)?.[1]];
    const since = nanos - design.origin;
    if (details.thread) design.threads.add(details.thread);
    if (kind === "GAUGE") design.queue.push([since, Number(details.value)]);
    else if (task && kind === "BEGIN") task.began = since;
    else if (task && kind === "END") task.ended = since;
    else if (task && kind === "NOTE") task.launched = since;
  },

  draw(begun, { tape, width, height, time }) {
    // The designs begin a moment apart, and each has its column before that.
    const designs = new Map(tape.rows.filter(row => row.details.tasks).map(row => [row.node, begun.get(row.node) ?? atItsStart(row)]));
    const each = (width - GAP * (designs.size - 1)) / designs.size;
    const lengths = [...designs.values()].flatMap(design => [design.span * 1.06, elapsed(design, time)]);
    return [
      [...designs].map(([name, design], index) =>
        h("g", { "data-name": name, transform: `translate(${index * (each + GAP)})` },
          column(name, design, elapsed(design, time), Math.max(...lengths), each, height - LEGEND))),
      legend(height - LEGEND / 2 + 2),
    ];
  },
};

function atItsStart({ nanos, details }) {
  const tasks = Array.from({ length: Math.min(1_000, details.tasks) }, () => ({}));
  return { origin: nanos, span: Number(details.span), tasks, threads: new Set(), queue: [] };
}

/** A design's clock stops at its last launch. */
function elapsed({ origin, tasks }, time) {
  return tasks.every(task => "launched" in task) ? Math.max(...tasks.map(task => task.launched)) : Math.max(0, time - origin);
}

function column(name, design, now, scale, width, height) {
  const { tasks, threads } = design;
  const left = PAD + LABELS, x = nanos => left + ((width - left - PAD - 6) * nanos) / scale;
  const top = 124, chart = { top: height - 92, bottom: height - 32 };
  const pitch = (chart.top - 30 - top) / tasks.length;
  const meanWait = tasks.reduce((sum, task) => sum + (task.began ?? now), 0) / tasks.length;
  const figures = [
    [millis(meanWait) + " ms", "mean wait"],
    [millis(now) + " ms", tasks.every(task => "launched" in task) ? "last launch" : "so far"],
    [threads.size, threads.size === 1 ? "thread" : "threads"],
  ];
  return [
    box({ x: 1, y: 1, width: width - 2, height: height - 2 }, "card"),
    text(PAD, 28, clip(name, width - 2 * PAD, 26), 26, "strong"),
    figures.map(([figure, label], index) => h("g", { "data-figure": label },
      text(PAD + index * width * 0.35, 72, figure, 29, "strong accent"), text(PAD + index * width * 0.35, 100, label, 17, "quiet"))),
    ticks(scale).map(nanos => [
      line(x(nanos), top, x(nanos), chart.top - 30, "hairline thin dotted"),
      text(x(nanos), height - 17, nanos / 1e9 + " s", 16, "quiet middle"),
    ]),
    tasks.map((task, index) => bar(task, index, top + pitch * (index + 0.5), pitch, now, x)),
    depths(design, now, x, chart, width),
  ];
}

function ticks(scale) {
  const step = [1e8, 2.5e8, 5e8, 1e9, 2e9, 5e9].find(each => scale / each <= 5) ?? scale;
  return Array.from({ length: Math.floor(scale / step) + 1 }, (_, index) => index * step);
}

function bar({ began, ended, launched }, index, y, pitch, now, x) {
  const thickness = Math.min(22, pitch * 0.7);
  return h("g", { class: "task" },
    index % Math.ceil(19 / pitch) === 0 && text(x(0) - 10, y, index, 17, "quiet end"),
    line(x(0), y, x(began ?? now), y, "warn stroke dashed"),
    began !== undefined && box({ x: x(began), y: y - thickness / 2, width: x(ended ?? now) - x(began), height: thickness }, "accent solid", 2),
    launched !== undefined && launch(x(launched) + 2, y, Math.max(7, thickness)));
}

const launch = (x, y, size) => path([[x, y - size / 2], [x + size * 0.8, y], [x, y + size / 2]], "good solid launch");

/** How many tasks have yet to be served, and for a dispatcher how many events are in its queue. */
function depths({ tasks, queue }, now, x, { top, bottom }, width) {
  const starts = tasks.flatMap(task => task.began ?? []).sort((a, b) => a - b);
  const waiting = [[0, tasks.length], ...starts.map((at, index) => [at, tasks.length - index - 1])];
  const deepest = Math.max(0, ...queue.map(([, depth]) => depth));
  const y = depth => bottom - ((bottom - top) * depth) / Math.max(tasks.length, deepest);
  const stairs = steps => steps.flatMap(([at, depth], index) =>
    [[x(Math.min(at, now)), y(depth)], [x(Math.min(steps[index + 1]?.[0] ?? now, now)), y(depth)]]);
  return [
    text(PAD, top - 15, `tasks waiting: ${waiting.at(-1)[1]}`, 16, "warn strong"),
    queue.length > 0 && text(width - PAD, top - 15, `event queue: ${queue.at(-1)[1]}, at most ${deepest}`, 16, "strong end"),
    line(x(0), bottom, width - PAD, bottom, "hairline"),
    path([[x(0), bottom], ...stairs(waiting), [x(now), bottom]], "warn tinted"),
    queue.length > 0 && path(stairs(queue), "stroke"),
  ];
}

function legend(y) {
  return [
    line(8, y, 48, y, "warn stroke dashed"), text(58, y, "is queued"),
    box({ x: 200, y: y - 9, width: 40, height: 18 }, "accent solid", 2), text(250, y, "downloads"),
    launch(380, y, 18), text(404, y, "is launched"),
  ];
}
