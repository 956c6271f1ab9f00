// The terminal's page, on a shell in this browser.
import { tell } from "../../terminal/page/files.js";
import { Page } from "../../terminal/page/page.js";
import "./playground.css";
import { offerSuggestions } from "./suggestions.js";

const BEHIND =
  "Some changes are not saved yet, and would be lost with this tab. " +
  "If the terminal names files that it cannot save, download and remove those first.";

const warning = document.getElementById("warning");
const page = new Page({ connect, renew, files, labels: { connect: "New prompt", renew: "Start afresh" } });
let worker;
/** Counts the workers, each of which has a shell of its own. */
let starts = 0;
let saving = {};

function start() {
  worker?.terminate();
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  starts++;
  worker.onerror = ({ message }) => stop(message ?? "its script could not be loaded");
  worker.onmessage = ({ data }) => follow(data);
  follow({});
  tell("");
}

function stop(reason) {
  worker?.terminate();
  worker = undefined;
  page.show(`the shell has stopped: ${reason}`, true);
}

function follow(state) {
  const { fault, isBehind } = state;
  const lost = `This browser is not keeping your files (${fault}). Download what you need before you leave.`;
  const text = fault !== undefined ? lost : isBehind ? BEHIND : "";
  saving = state;
  if (warning.textContent !== text) warning.textContent = text;
  warning.hidden = text === "";
}

/** Gives the port on which the worker answers. */
function ask(request) {
  if (worker === undefined) throw new Error("the shell has stopped");
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(request, [port2]);
  return port1;
}

function connect(erases = false) {
  if (worker === undefined || erases) start();
  page.show("loading");
  const { cols: columns, rows } = page.terminal;
  const port = ask({ kind: "terminal", id: String(starts), erases, columns, rows });
  const onOpen = () => page.show(saving.fault === undefined ? "your files stay in this browser" : "in memory only");
  const connection = page.attach((text) => port.postMessage(text), onOpen);
  port.onmessage = ({ data }) => (data.error === undefined ? connection.receive(data) : stop(data.error));
}

function renew() {
  if (confirm("Delete all your files and history here, in every tab, and start again with the sample?")) connect(true);
  else page.terminal.focus();
}

function files() {
  const transfer = (request) =>
    new Promise((resolve, reject) => {
      const port = ask(request);
      port.onmessage = ({ data: { blob, error, status } }) => {
        port.close();
        if (error === undefined) resolve(blob);
        else reject(Object.assign(new Error(error), { status }));
      };
    });
  return {
    put: (path, file, replaces) => transfer({ kind: "put", path, file, replaces }),
    get: (path) => transfer({ kind: "get", path }),
  };
}

addEventListener("beforeunload", (event) => saving.isUnsaved && event.preventDefault());
offerSuggestions(page.terminal);
connect();
