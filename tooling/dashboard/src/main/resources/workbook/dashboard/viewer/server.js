// The page's calls. Each throws an Error whose message is fit to show.

export class Expired extends Error {}

export async function call(path, request) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("The workbook command has stopped. Start it again, and press R.");
  });
  if (response.status === 410) throw new Expired();
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** Gets through even while the tab is closing. */
export function leave(session) {
  if (session) fetch("close", { method: "POST", body: JSON.stringify({ session }), keepalive: true }).catch(() => {});
}
