// Starts the viewer on what the page was given: a list of acts to ask the server for, or the rows of one trace.
import { patch } from "viewer/dom.js";
import { frame } from "viewer/frame.js";
import { listenForKeys } from "viewer/keys.js";
import { Player } from "viewer/player.js";
import { readScript, writeScript } from "viewer/script.js";
import { viewNamed } from "viewer/views/index.js";

const STAY_MILLIS = 20_000;
const REFUSAL_MILLIS = 4_000;

/** Browsers refuse an address that changes more often than this. */
const ADDRESS_MILLIS = 400;

/** After the tab was hidden, the scene goes on from where it was. */
const LONGEST_FRAME_MILLIS = 250;

const data = JSON.parse(document.getElementById("data").textContent);
const page = document.getElementById("page");
let stale = true;

const app = {
  data,
  player: null,
  /** What the presenter has pointed at or opened, which is no part of the run. */
  ui: { dark: matchMedia("(prefers-color-scheme: dark)").matches, show: "network" },
  size: { width: 0, height: 0 },

  get view() {
    return app.ui.lanes ? viewNamed("lanes") : app.player.view;
  },

  changed() {
    stale = true;
  },

  expired() {
    app.open(app.player.script);
  },

  choose(choices) {
    Object.assign(app.ui, choices);
    app.changed();
  },

  open(script) {
    const act = script.act ?? data.acts[0].id;
    if (app.player?.act !== act) app.choose({ lanes: false, member: null, machine: null });
    app.player?.close();
    app.player = new Player(app);
    app.choose({ drafts: {} });
    app.player.open({ choices: {}, cues: [], ...script, act });
  },

  restart(choices = {}) {
    if (data.acts) app.open({ act: app.player.act, choices: { ...app.player.choices, ...choices } });
  },

  step(direction, keyEventsOnly) {
    const wanted = row => (keyEventsOnly ? row.key : app.view.shows?.(row, app.ui) ?? true);
    direction > 0 ? app.player.forward(wanted, keyEventsOnly ? "key" : "event") : app.player.back(wanted);
  },
};

function draw() {
  stale = false;
  document.documentElement.dataset.theme = app.ui.dark ? "dark" : "light";
  patch(page, frame(app));
  page.setAttribute("aria-busy", app.player.loading || (app.player.busy > 0 && !app.player.playing));
}

/** Views are laid out in units of an eighteenth of a rem, so that they grow with the rest of the page. */
function measure() {
  const { width, height } = document.getElementById("stage").getBoundingClientRect();
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 18;
  const size = { width: Math.round(width / unit), height: Math.round(height / unit) };
  if (size.width !== app.size.width || size.height !== app.size.height) {
    app.size = size;
    draw();
    // What was just drawn may itself have changed the room that is left.
    app.changed();
  }
}

function animate(before) {
  requestAnimationFrame(now => {
    animate(now);
    const { player } = app;
    if (player.playing) {
      player.tick(Math.min(now - (before ?? now), LONGEST_FRAME_MILLIS) * 1e6);
      stale = true;
    }
    if (player.refusal) {
      const refusal = player.refusal;
      player.refusal = null;
      app.choose({ refusal });
      setTimeout(() => app.ui.refusal === refusal && app.choose({ refusal: null }), REFUSAL_MILLIS);
    }
    if (stale) {
      draw();
      measure();
    }
  });
}

function followTheServer() {
  let written = location.hash;
  const read = () => app.open(readScript((written = location.hash)));
  read();
  addEventListener("hashchange", read);
  addEventListener("pagehide", () => app.player.close());
  addEventListener("pageshow", event => event.persisted && read());
  setInterval(() => app.player.stay(), STAY_MILLIS);
  setInterval(() => {
    // An address that is not ours has just been entered, and is about to be read.
    if (app.player.loading || location.hash !== written) return;
    const hash = writeScript(app.player.script);
    if (hash !== written) history.replaceState(null, "", hash);
    written = location.hash;
  }, ADDRESS_MILLIS);
}

if (data.acts) {
  followTheServer();
} else {
  document.title = data.title;
  app.player = new Player(app);
  app.player.show(data.rows);
}
listenForKeys(app);
for (const event of ["resize", "click", "keydown", "input", "change"]) addEventListener(event, app.changed);
animate();
