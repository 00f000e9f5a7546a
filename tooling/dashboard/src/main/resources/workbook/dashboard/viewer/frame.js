// The page around a view: tabs, settings, the news, the scene's controls and the transport.
import { h } from "viewer/dom.js";
import { KEYS, SPEEDS } from "viewer/keys.js";
import { seconds } from "viewer/shapes.js";
import { list, panel } from "viewer/widgets.js";

/** A range with more values than this is typed, since a slider could not hit them all. */
const MOST_NOTCHES = 200;

const HARMLESS = ["heal"];

const ICONS = {
  play: "M3 1 15 8 3 15z",
  pause: "M2 1h4v14H2zM10 1h4v14h-4z",
  forward: "M1 2 11 8 1 14zM12 2h3v12h-3z",
  back: "M15 2 5 8l10 6zM1 2h3v12H1z",
  later: "M0 2 8 8 0 14zM8 2l8 6-8 6z",
  earlier: "M16 2 8 8l8 6zM8 2 0 8l8 6z",
};

export function frame(app) {
  const { player, ui, view, size } = app;
  const scene = player.tape.state.scene;
  const members = player.controls.some(control => control.target === "MEMBER") ? player.view.members(scene) : [];
  // The choice outlasts a moment without that member, such as the start of a run.
  const aim = members.includes(ui.member) ? ui.member : members[0];
  const context = {
    ...size, ui, aim, choose: app.choose, time: player.time, tape: player.tape,
    can: verb => player.controls.some(control => control.verb === verb),
    press: (verb, target) => player.press(verb, target),
  };
  const ready = !player.loading && size.width > 0 && !(player.failure && player.tape.rows.length === 0);
  return [
    header(app),
    app.data.acts ? h("div", { id: "settings", class: "bar" }, player.settings.map(each => setting(each, app))) : rule(player),
    h("main", {},
      h("div", { id: "stage", onwheel: event => view.scrolls && event.deltaY && app.step(Math.sign(event.deltaY)) },
        h("svg", { viewBox: `0 0 ${size.width} ${size.height}` }, ready && view.draw(scene, context))),
      ready && view.panels && h("aside", {}, view.panels(scene, context), news(player.tape.state.news)),
      notice(app),
      ui.help && h("dl", { id: "help" }, KEYS.map(key => [h("dt", {}, key.label), h("dd", {}, key.does)]))),
    h("div", { id: "actions", class: "bar" }, ready && [view.tools?.(scene, context), !ui.lanes && actions(app, members, aim)]),
    transport(app),
  ];
}

function header(app) {
  const { data, player, ui } = app;
  const source = data.acts?.find(act => act.id === player.act)?.source;
  const toggle = (name, label) =>
    h("button", { id: "toggle-" + name, "aria-pressed": String(!!ui[name]), onclick: () => app.choose({ [name]: !ui[name] }) }, label);
  const tab = act =>
    h("button", { "data-act": act.id, "aria-current": String(act.id === player.act), onclick: () => app.open({ act: act.id }) },
      h("b", {}, act.id), act.title);
  return h("header", { class: "bar" },
    data.acts?.length > 1 ? h("nav", {}, data.acts.map(tab)) : h("h1", {}, data.title ?? data.acts[0].title),
    h("span", { class: "spring" }),
    source && h("span", { id: "source", class: source === "Recording" && "recording" }, source),
    player.view.shows === undefined && toggle("lanes", "Trace"),
    toggle("dark", "Dark"),
    toggle("help", "Keys"));
}

function rule({ tape }) {
  const broken = tape.rows.findLast(row => row.details.rule !== undefined);
  return h("div", { id: "rule" }, broken && [h("h2", {}, broken.details.rule), h("p", {}, "■ Violation: " + broken.line)]);
}

function setting({ name, label, value, options, least, most, step }, app) {
  const id = "set-" + name;
  const apply = chosen => app.restart({ [name]: chosen });
  if (options) return h("label", {}, label, list(id, options, value, apply));
  const slides = (most - least) / step <= MOST_NOTCHES;
  return h("label", {}, label,
    h("input", {
      id, type: slides ? "range" : "number", min: least, max: most, step, value,
      oninput: event => (app.ui.drafts[name] = event.target.value),
      onchange: event => event.target.value !== "" && event.target.reportValidity() && apply(event.target.value),
    }),
    slides && h("output", {}, app.ui.drafts[name] ?? value));
}

function actions({ player, choose }, members, aim) {
  const aimedAt = target => player.controls.filter(control => control.target === target);
  const button = ({ verb, label }, target, style) =>
    h("button", { id: "do-" + verb, class: style, onclick: () => player.press(verb, target) }, label);
  return [
    members.length > 0 && [
      list("member", members, aim, member => choose({ member })),
      aimedAt("MEMBER").map(control => button(control, aim, !HARMLESS.includes(control.verb) && "harm")),
      h("span", { class: "spring" }),
    ],
    aimedAt("NOTHING").map(control => button(control)),
  ];
}

function news(items) {
  return panel("news", "Key events", items.toReversed().map(({ nanos, line, fault }) =>
    h("li", { class: fault && "fault" }, h("time", {}, seconds(nanos)), h("span", {}, (fault ? "▲ " : "") + line))));
}

function notice({ player, ui }) {
  const say = (words, style) => h("p", { id: "notice", role: "status", class: style }, words);
  if (player.loading) {
    return say(player.head.nanos > 0 ? `Replaying: ${seconds(player.head.nanos, 0)} s` : "Starting. The first time, this compiles the module.");
  }
  if (player.failure && (player.atHead || player.playing)) return say("▲ " + player.failure, "failure");
  return ui.refusal && say(ui.refusal);
}

function transport(app) {
  const { player } = app;
  const button = (id, icon, label, onclick) =>
    h("button", { id, title: label, "aria-label": label, onclick }, h("svg", { viewBox: "0 0 16 16" }, h("path", { d: ICONS[icon] })));
  const first = player.tape.earliest, length = Math.max(1, player.head.nanos - first);
  const share = nanos => (nanos - first) / length;
  return h("footer", { class: "bar" },
    button("earlier", "earlier", "Previous key event", () => app.step(-1, true)),
    button("back", "back", "Step backward", () => app.step(-1)),
    button("play", player.playing ? "pause" : "play", player.playing ? "Pause" : "Play", () => player.toggle()),
    button("forward", "forward", "Step forward", () => app.step(1)),
    button("later", "later", "Next key event", () => app.step(1, true)),
    h("div", { id: "track" },
      h("input", {
        id: "scrub", type: "range", "aria-label": "Time", min: 0, max: 1, step: 0.0005,
        value: player.playing && player.head.nanos - player.time < 0.35e9 * player.speed ? 1 : share(player.time),
        oninput: event => player.seek(first + length * event.target.value),
      }),
      player.tape.faults.map(nanos => h("i", { style: `left: ${100 * share(nanos)}%` }, "▲"))),
    h("output", { id: "clock" }, seconds(player.time, player.playing ? 1 : 3) + " s"),
    list("speed", SPEEDS.map(speed => [speed, speed + "×"]), player.speed, speed => (player.speed = Number(speed))),
    app.data.acts && h("button", { id: "again", onclick: () => app.restart() }, "Restart"));
}
