// The terminal's page, on a session of this server.
import { Page } from "../../terminal/page/page.js";

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 10_000];

const [login, key] = ["login", "key"].map((id) => document.getElementById(id));
const page = new Page({ connect, renew, files, labels: { connect: "Reconnect", renew: "New session" } });
let socket;
let retry;
let retryMs = FIRST_RETRY_MS;
let attempts = 0;

function target() {
  const apiKey = sessionStorage.getItem("key") ?? "";
  const headers = apiKey ? { Authorization: `Bearer ${apiKey}` } : {};
  return { session: location.hash.slice(1) || "new", apiKey, headers };
}

/** A transfer stays with the session in which it began. */
function files() {
  const { session, headers } = target();
  const request = async (query, init) => {
    const url = `session/${encodeURIComponent(session)}/files?${new URLSearchParams(query)}`;
    const response = await fetch(url, { ...init, headers });
    if (response.ok) return response.blob();
    throw Object.assign(new Error((await response.json()).error), { status: response.status });
  };
  return {
    put: (path, body, replace) => request({ path, replace }, { method: "PUT", body }),
    get: (path) => request({ path }),
  };
}

function askForKey(reason) {
  page.show(reason);
  login.hidden = false;
  key.select();
}

function onLoss(reason) {
  page.show(`${reason || "the connection was lost"}; reconnecting`, true);
  retry = setTimeout(connect, retryMs);
  retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
}

function onOpen(id) {
  retryMs = FIRST_RETRY_MS;
  history.replaceState(null, "", `#${id}`);
  page.show(`session ${id}`);
}

/** A WebSocket that is refused does not say why, so an ordinary request goes first. It waits for no session. */
async function knock(headers) {
  const response = await fetch("complete", { method: "POST", headers, body: '{"input":"true"}' });
  return { code: response.status, error: (await response.json()).error };
}

/** A browser cannot add a header to a WebSocket, so the key goes as a subprotocol. */
function protocols(apiKey) {
  const encoded = btoa(apiKey).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return apiKey ? ["memsh", `bearer.${encoded}`] : ["memsh"];
}

function openSocket(session, apiKey) {
  const url = new URL("terminal", location.href);
  url.protocol = location.protocol.replace("http", "ws");
  url.search = new URLSearchParams({ session, columns: page.terminal.cols, rows: page.terminal.rows });
  const opened = new WebSocket(url, protocols(apiKey));
  const connection = page.attach((text) => opened.readyState === WebSocket.OPEN && opened.send(text), onOpen);
  opened.binaryType = "arraybuffer";
  opened.onmessage = ({ data }) => connection.receive(data);
  opened.onclose = ({ reason }) => connection.hasEnded || onLoss(reason);
  return opened;
}

async function connect() {
  const { session, apiKey, headers } = target();
  const attempt = ++attempts;
  clearTimeout(retry);
  if (socket !== undefined) Object.assign(socket, { onmessage: null, onclose: null }).close();
  if (!/^(new|[\da-f]{16,64})$/i.test(session)) return page.show("invalid session id: it is 16 to 64 hex digits");
  // No header can carry any other key.
  if (!/^[!-~]*$/.test(apiKey)) return askForKey("wrong API key");
  const { code, error } = await knock(headers).catch(() => ({ error: "cannot reach the server" }));
  if (attempt !== attempts) return;
  if (code === 401 || code === 403) return askForKey(code === 401 ? "this server needs its API key" : error);
  if (code !== 200) return onLoss(error);
  login.hidden = true;
  page.show("connecting");
  socket = openSocket(session, apiKey);
}

function renew() {
  // The old session's address stays in the browser's history.
  if (target().session !== "new") history.pushState(null, "", "#new");
  connect();
}

addEventListener("hashchange", connect);
login.addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("key", key.value.trim());
  connect();
});
connect();
