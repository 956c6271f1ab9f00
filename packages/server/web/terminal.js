// Draws what the server sends and passes on the keys. Editing, history and the pager are the server's.
import { FitAddon } from "./addon-fit.js";
import { Terminal } from "./xterm.js";

const [status, reconnect, fresh, login, key, screen] = ["status", "reconnect", "fresh", "login", "key", "screen"].map(
  (id) => document.getElementById(id),
);
const terminal = new Terminal({
  cursorBlink: true,
  fontFamily: '"DejaVu Sans Mono", Menlo, Consolas, monospace',
  fontSize: 14,
  minimumContrastRatio: 4.5,
  scrollback: 10_000,
  theme: { background: "#14161b", foreground: "#d7dae0" },
});
const fit = new FitAddon();
let socket;

function send(message, to = socket) {
  if (to?.readyState === WebSocket.OPEN) to.send(JSON.stringify(message));
}

function show(text, canReconnect = false) {
  status.textContent = text;
  reconnect.hidden = !canReconnect;
}

/** A browser cannot add a header to a WebSocket, so the key goes as a subprotocol. */
function protocols(apiKey) {
  const encoded = btoa(apiKey).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return apiKey ? ["memsh", `bearer.${encoded}`] : ["memsh"];
}

/** A WebSocket that is refused does not say why, so an ordinary request goes first. */
async function isAdmitted(apiKey, session) {
  const headers = { "X-Session-ID": session, ...(apiKey && { Authorization: `Bearer ${apiKey}` }) };
  const response = await fetch("complete", { method: "POST", headers, body: '{"input":"true"}' });
  login.hidden = ![401, 403].includes(response.status);
  if (response.ok) return true;
  show(response.status === 401 ? "this server needs its API key" : (await response.json()).error, login.hidden);
  key.select();
  return false;
}

function receive({ data, target }) {
  if (typeof data !== "string") {
    terminal.write(new Uint8Array(data), () => send({ drawn: data.byteLength }, target));
    return;
  }
  const { session_id: id } = JSON.parse(data);
  history.replaceState(null, "", `#${id}`);
  show(`session ${id}`);
  send({ columns: terminal.cols, rows: terminal.rows });
}

function open(apiKey, session) {
  const url = new URL("terminal", location.href);
  url.protocol = location.protocol.replace("http", "ws");
  url.search = new URLSearchParams({ session, columns: terminal.cols, rows: terminal.rows });
  if (socket !== undefined) {
    socket.onmessage = socket.onclose = null;
    socket.close();
  }
  terminal.reset();
  socket = new WebSocket(url, protocols(apiKey));
  socket.binaryType = "arraybuffer";
  socket.onmessage = receive;
  socket.onclose = ({ reason }) => show(reason || "disconnected", true);
  terminal.focus();
}

async function connect(session = location.hash.slice(1) || "new") {
  const apiKey = sessionStorage.getItem("key") ?? "";
  show("connecting");
  try {
    if (await isAdmitted(apiKey, session)) open(apiKey, session);
  } catch (error) {
    sessionStorage.removeItem("key");
    show(`cannot reach the server: ${error.message}`, true);
  }
}

terminal.loadAddon(fit);
terminal.open(screen);
fit.fit();
new ResizeObserver(() => fit.fit()).observe(screen);
terminal.onData((input) => send({ input }));
terminal.onResize(({ cols, rows }) => send({ columns: cols, rows }));
// With text selected, Ctrl-C copies it.
terminal.attachCustomKeyEventHandler((event) => !(event.ctrlKey && event.key === "c" && terminal.hasSelection()));
reconnect.addEventListener("click", () => connect());
fresh.addEventListener("click", () => connect("new"));
addEventListener("hashchange", () => connect());
login.addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem("key", key.value.trim());
  connect();
});
connect();
