import { type Ref, TAGS } from "../store/refs.js";
import type { Repository } from "../store/repository.js";
import { reachable } from "./ancestry.js";
import { listCommits } from "./walk.js";

/** Going through a merge's other parent costs more than any number of first parents. */
const MERGE_COST = 65_535;

interface Route {
  readonly start: string;
  readonly steps: number;
  readonly cost: number;
}

function routeText({ start, steps }: Route): string {
  return steps === 0 ? start : `${start.replace(/\^0$/, "")}~${steps}`;
}

/** Names a commit from the first of these refs that leads to it, as in `v2~3^2`. */
export async function nameFrom(repo: Repository, refs: readonly Ref[], wanted: string): Promise<string | undefined> {
  for (const { name, oid } of refs) {
    const tip = await repo.objects.peel(oid, "commit");
    if (tip === undefined) continue;
    const routes = new Map<string, Route>([[tip, { start: tip === oid ? name : `${name}^0`, steps: 0, cost: 0 }]]);
    for (const { oid: id, parents } of await listCommits(repo, [tip], { order: "date" })) {
      const route = routes.get(id) as Route;
      if (id === wanted) return routeText(route);
      for (const [at, parent] of parents.entries()) {
        const start = at === 0 ? route.start : `${routeText(route).replace(/\^0$/, "")}^${at + 1}`;
        const next = { start, steps: at === 0 ? route.steps + 1 : 0, cost: route.cost + (at === 0 ? 1 : MERGE_COST) };
        if (next.cost < (routes.get(parent)?.cost ?? Infinity)) routes.set(parent, next);
      }
    }
  }
  return undefined;
}

/** The oldest tags come first, then other refs by how few commits they have. */
export async function namingOrder(repo: Repository, refs: readonly Ref[]): Promise<Ref[]> {
  const ranked: { ref: Ref; isTag: boolean; time: number; size: number }[] = [];
  for (const ref of refs) {
    const tip = await repo.objects.peel(ref.oid, "commit");
    if (tip === undefined) continue;
    const who = tip === ref.oid ? (await repo.objects.commit(tip)).committer : (await repo.objects.tag(ref.oid)).tagger;
    const isTag = ref.name.startsWith(TAGS);
    ranked.push({ ref, isTag, time: isTag ? (who?.time ?? 0) : 0, size: (await reachable(repo, [tip])).size });
  }
  ranked.sort((a, b) => Number(b.isTag) - Number(a.isTag) || a.time - b.time || a.size - b.size);
  return ranked.map(({ ref }) => ({ ...ref, name: ref.name.replace(/^refs\/(heads\/)?/, "") }));
}
