import { scripts } from "../../support/run.js";

/** Fixes who commits and when, and defines `put FILE LINE`, which appends a line and commits it under that name. */
export const SETUP = `export GIT_{AUTHOR,COMMITTER}_{NAME=Tester,EMAIL=tester@example.com,DATE='2020-02-03T04:05:06+01:00'}
put() { mkdir -p "$(dirname "$1")"; echo "$2" >> "$1"; git add -A; git commit -qm "$2"; }
git init -q -b main repo; cd repo
`;

/** Declares a test for each row of `[title, script, stdout]`. The script starts in a new repository. */
export function repositoryScripts(rows) {
  scripts(rows.map(([title, script, stdout]) => [title, SETUP + script, { stdout }]));
}
