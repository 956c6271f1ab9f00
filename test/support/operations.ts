import fc from "fast-check";

const path = fc.constantFrom("a", "b", "c", "d", "d/a", "d/b", "e", "e/d", "/tmp/t");
const name = fc.constantFrom("u", "v", "w");

function template(text) {
  return fc
    .tuple(path, path, name, fc.nat(9))
    .map(([p, q, v, n]) => text.replaceAll("%P", p).replaceAll("%Q", q).replaceAll("%V", v).replaceAll("%N", n));
}

const ON_FILES = [
  "echo %N%N%N%N >%P",
  "printf '\\377%N' >>%P",
  "echo %N 1<>%P",
  "printf x | dd of=%P bs=1 seek=%N conv=notrunc",
  "truncate -s %N %P",
  "sed -i s/1/22/ %P",
  "mkdir -p %P",
  "rm -rf %P",
  "mv %P %Q",
  "cp -r %P %Q",
  "ln -s %P %Q",
  "chmod 7%N0 %P",
  "touch -d @%N.123456789 %P",
];
const ON_STATE = [
  "ln %P %Q",
  "%V=$'%N\\n\\377'",
  "%V+=(%N)",
  "%V[1%N]=x",
  "declare -A m%V=([k%N]=1 ['a b']=2)",
  "unset %V IFS",
  "export %V",
  "declare -n r=%V",
  "%V() { cat <<E\n%N\nE\n}",
  "alias %V=%N",
  "shopt -s nullglob",
  "set -o pipefail -- %N",
  "trap 'echo %N' USR1",
  "umask 0%N",
  "cd %P",
];

/** Scripts that change files in every way that a mount supports. Their steps may fail. */
export const fileScripts = fc
  .array(fc.oneof(...ON_FILES.map(template)), { maxLength: 12 })
  .map((steps) => `${steps.join("\n")}\n:`);

/** Those, with hard links and changes to the shell's state. */
export const shellScripts = fc
  .array(fc.oneof(...[...ON_FILES, ...ON_STATE].map(template)), { maxLength: 16 })
  .map((steps) => `${steps.join("\n")}\n:`);

/** Prints what a script can see of the state, by other means than a snapshot. */
export const INSPECT = `(
  shopt -u nullglob; pwd; umask; echo "$@" "\${IFS-unset}"; alias; trap; shopt -p nullglob; set +o; declare -f
  declare -p u v w r mu mv mw 2>&1
  find /home /tmp -printf '%p %y %m %n %s %T@ %l\\n' -type f -exec cksum {} +
) 2>&1`;
