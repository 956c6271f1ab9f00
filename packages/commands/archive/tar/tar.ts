import { defineCommand, UsageError } from "../../../kit/index.js";
import { humanSize } from "../../shared/file-details.js";
import { readArchive, writeArchive } from "./archive.js";
import { compareMember } from "./compare.js";
import { Packer } from "./create.js";
import { deleteMembers, extend } from "./edit.js";
import { localName, shownName, Unpacker } from "./extract.js";
import type { Member } from "./header.js";
import { NameList } from "./names.js";
import { expandBundle, options } from "./options.js";
import { TarReader } from "./reader.js";
import { replaceArchive } from "./replace.js";
import { Selection } from "./selection.js";
import { Session } from "./session.js";
import { TarWriter } from "./writer.js";

const OPERATIONS = {
  create,
  list: read,
  extract: read,
  compare: read,
  append: extend,
  update: extend,
  concatenate: extend,
  delete: deleteMembers,
};
const OPERATION_NAMES = Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[];

export const tar = defineCommand({
  name: "tar",
  summary: "Make, list and unpack tar archives",
  details: "Without -P, unpacking stays inside the target: a member is refused if .. or a symbolic link leads it out.",
  operands: { name: "FILE", many: true, complete: "path" },
  errorStatus: 2,
  options,
  rewrite: expandBundle,
  lastWins: [
    ["autoCompress", "noAutoCompress"],
    ["keepOldFiles", "skipOldFiles", "keepNewerFiles", "overwrite", "unlinkFirst"],
    ["overwriteDir", "noOverwriteDir"],
    ["preservePermissions", "noSamePermissions"],
  ],

  async run(ctx, parsed) {
    const { flags } = parsed;
    const [operation, second] = OPERATION_NAMES.filter((name) => flags[name]);
    if (operation === undefined) throw new UsageError("You must specify one of the '-Acdtrux' or '--delete' options");
    if (second !== undefined) throw new UsageError("You may not specify more than one '-Acdtrux' or '--delete' option");
    const list = await NameList.read(ctx, parsed);
    if (flags.create && list.names.length === 0 && flags.filesFrom === undefined) {
      throw new UsageError("Cowardly refusing to create an empty archive");
    }
    const start = ctx.elapsedMs();
    const session = new Session(ctx, flags, list);
    const size = await OPERATIONS[operation](session);
    if (flags.totals) {
      const rate = Math.round((1000 * size) / (ctx.elapsedMs() - start));
      const verb = OPERATIONS[operation] === read ? "read" : "written";
      ctx.stderr.write(`Total bytes ${verb}: ${size} (${humanSize(size, 1024)}iB, ${humanSize(rate, 1024)}iB/s)\n`);
    }
    if (ctx.status === 2) ctx.warn("Exiting with failure status due to previous errors");
  },
});

async function create(session: Session): Promise<number> {
  const { ctx, flags, archive } = session;
  let packer: Packer | undefined;
  let size = 0;
  const stays = await replaceArchive(ctx, archive, async (file) => {
    await writeArchive(ctx, archive, flags, file, async (output) => {
      const writer = new TarWriter(output);
      packer = new Packer(session, writer, file.file?.stat());
      await packer.addAll();
      await writer.finish(flags.blockingFactor);
      size = writer.size;
    });
    return flags.ignoreFailedRead || !packer?.hasFailedRead;
  });
  if (stays) await packer?.removeStored();
  return size;
}

function listMember(session: Session, member: Member): Promise<void> | void {
  return session.show(member, shownName(session, member, localName(session, member.name)));
}

async function read(session: Session): Promise<number> {
  const { ctx, flags, archive, list } = session;
  const selection = new Selection(list, flags);
  let size = 0;
  await readArchive(ctx, archive, flags, async (input) => {
    const reader = new TarReader(ctx, input, flags.ignoreZeros);
    const unpacker = new Unpacker(session, reader);
    for (let member = await reader.next(); member !== undefined; member = await reader.next()) {
      const directory = selection.place(member.name);
      const pause = ctx.tick(selection.cost);
      if (pause) await pause;
      if (directory === undefined) continue;
      if (flags.extract) await unpacker.unpack(member, directory);
      else await (flags.compare ? compareMember(session, reader, member, directory) : listMember(session, member));
    }
    await unpacker.finish();
    // A writer at the other end of a pipe has padding still to send.
    if (input.file === undefined) while ((await input.readChunk()) !== null);
    size = reader.start + 10_240 - (reader.start % 10_240);
  });
  selection.reportMissing(ctx);
  return size;
}
