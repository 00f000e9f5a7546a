// A run as the page's address holds it: the act, the choices, each control that was pressed, and where it is paused.
// #act=05&seed=7&do=412~12000000000~kill~worker-1&at=980~23000000000

const RESERVED = ["act", "do", "at"];

export function readScript(hash) {
  const params = new URLSearchParams(hash.slice(1));
  const cue = words => {
    const [step, nanos, verb, ...target] = words.split("~");
    return { step: Number(step), nanos: Number(nanos), verb, target: target.join("~") };
  };
  return {
    act: params.get("act"),
    choices: Object.fromEntries([...params].filter(([name]) => !RESERVED.includes(name))),
    cues: params.getAll("do").map(cue),
    at: params.has("at") ? cue(params.get("at")) : null,
  };
}

export function writeScript({ act, choices, cues, at }) {
  const params = new URLSearchParams({ act, ...choices });
  cues.forEach(({ step, nanos, verb, target }) => params.append("do", [step, nanos, verb, target].join("~")));
  if (at) params.set("at", `${at.step}~${at.nanos}`);
  return "#" + params.toString().replaceAll("%7E", "~");
}
