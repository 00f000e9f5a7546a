// The keyboard. A presenter's clicker sends Page Down and Page Up, and B or a full stop for its "blank screen" button.

export const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 16, 64];

function changeSpeed({ player }, by) {
  player.speed = SPEEDS[SPEEDS.indexOf(player.speed) + by] ?? player.speed;
}

export const KEYS = [
  { label: "Space, B or .", does: "Play or pause", keys: [" ", "b", "."], run: app => app.player.toggle() },
  { label: "Page Down", does: "Next key event", keys: ["pagedown"], run: app => app.step(1, true) },
  { label: "Page Up", does: "Previous key event", keys: ["pageup"], run: app => app.step(-1, true) },
  { label: "→ or ↓", does: "Step forward", keys: ["arrowright", "arrowdown"], run: app => app.step(1) },
  { label: "← or ↑", does: "Step backward", keys: ["arrowleft", "arrowup"], run: app => app.step(-1) },
  { label: "Home", does: "First event", keys: ["home"], run: app => app.player.seek(0) },
  { label: "End", does: "Latest event", keys: ["end"], run: app => app.player.catchUp() },
  { label: "+", does: "Faster", keys: ["+", "="], run: app => changeSpeed(app, 1) },
  { label: "−", does: "Slower", keys: ["-"], run: app => changeSpeed(app, -1) },
  { label: "R", does: "Restart", keys: ["r"], run: app => app.restart() },
  { label: "T", does: "The trace, in lanes", keys: ["t"], run: app => app.choose({ lanes: !app.ui.lanes }) },
  { label: "D", does: "Dark or light", keys: ["d"], run: app => app.choose({ dark: !app.ui.dark }) },
  { label: "?", does: "Keyboard shortcuts", keys: ["?"], run: app => app.choose({ help: !app.ui.help }) },
];

export function listenForKeys(app) {
  addEventListener("keydown", event => {
    const key = event.key.toLowerCase();
    // A clicker must work whatever has the focus. Any other key belongs to a field, and Space to a button too.
    const belongsToFocus = !key.startsWith("page") && event.target.matches(key === " " ? "input, select, button" : "input, select");
    const binding = KEYS.find(each => each.keys.includes(key));
    if (binding && !belongsToFocus && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      binding.run(app);
    }
  });
  // The mouse leaves the focus on what it pressed, where Space would press that again instead of pausing.
  addEventListener("click", event => event.detail > 0 && event.target.closest("button, [type=range]")?.blur());
}
