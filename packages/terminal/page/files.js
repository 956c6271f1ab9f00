// Files into and out of the session's working directory.
const EXISTS = 409;
const [notice, files, folder] = ["transfer", "files", "folder"].map((id) => document.getElementById(id));

export function tell(text) {
  notice.textContent = text;
  notice.hidden = text === "";
}

function failAs(subject) {
  return ({ message }) => Promise.reject(new Error(`${subject}: ${message}`));
}

/** Gives each path with its file. A folder's path ends in a slash, and has none. */
async function* walk(entries) {
  for (const entry of entries) {
    const path = entry.fullPath.slice(1);
    if (entry.isFile) {
      yield [path, await new Promise((resolve, reject) => entry.file(resolve, reject))];
      continue;
    }
    yield [`${path}/`];
    const reader = entry.createReader();
    const more = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let batch = await more(); batch.length > 0; batch = await more()) yield* walk(batch);
  }
}

async function upload({ put }, items) {
  let [sent, kept] = [0, 0];
  let replaces;
  const send = async (path, file) => {
    try {
      await put(path, file, replaces === true);
      if (file !== undefined) sent++;
    } catch (error) {
      if (error.status !== EXISTS || replaces) throw error;
      replaces ??= confirm(`${path} exists. Replace it, and any others that do?`);
      if (replaces) await send(path, file);
      else kept++;
    }
  };
  for await (const [path, file] of items) {
    tell(`uploading ${path}, once no command is running`);
    await send(path, file).catch(failAs(`the upload stopped at ${path}`));
  }
  tell(`uploaded ${sent} ${sent === 1 ? "file" : "files"}${kept > 0 ? `, and left out ${kept} that existed` : ""}`);
}

async function download({ get }) {
  const path = prompt("The file or folder to download", ".");
  if (!path) return;
  tell(`downloading ${path}, once no command is running`);
  const blob = await get(path).catch(failAs(path));
  const name = path.split("/").findLast((part) => !/^\.{0,2}$/.test(part)) ?? "files";
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = blob.type === "application/gzip" ? `${name}.tar.gz` : name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  tell(`downloaded ${link.download}`);
}

/** `reach` gives the `put` and `get` of one transfer. */
export function offerFiles(terminal, reach) {
  const start = (transfer, items) => {
    transfer(reach(), items).catch(({ message }) => tell(message));
    terminal.focus();
  };
  const named = (list) => Array.from(list, (file) => [file.webkitRelativePath || file.name, file]);
  for (const [id, picker] of Object.entries({ upload: files, "upload-folder": folder })) {
    document.getElementById(id).addEventListener("click", () => picker.click());
    picker.addEventListener("change", () => {
      start(upload, named(picker.files));
      picker.value = "";
    });
  }
  document.getElementById("download").addEventListener("click", () => start(download));
  notice.addEventListener("click", () => tell(""));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const { items, files: dropped } = event.dataTransfer;
    const entries = Array.from(items, (item) => item.webkitGetAsEntry()).filter(Boolean);
    event.preventDefault();
    // What does not come from a disk has no entry.
    if (dropped.length > 0) start(upload, entries.length > 0 ? walk(entries) : named(dropped));
  });
}
