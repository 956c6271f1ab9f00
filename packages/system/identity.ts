/** Who runs scripts, and where. */
export const USER = { name: "user", uid: 1000, gid: 1000, home: "/home/user" } as const;
export const HOST_NAME = "memsh";

/** The name of a user or of the group with the same number. */
export function accountName(id: number): string | undefined {
  return id === USER.uid ? USER.name : id === 0 ? "root" : undefined;
}

export function accountId(name: string): number | undefined {
  return name === USER.name ? USER.uid : name === "root" ? 0 : undefined;
}
