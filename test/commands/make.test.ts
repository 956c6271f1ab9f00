// The expected results in the first table are those of GNU make 4.3.
import { expect, test } from "vitest";
import { run, scripts } from "../support/run.js";

scripts([
  [
    "a signal deletes the half-made target, unless it is precious",
    "for t in a b; do make -s $t; done 2>/dev/null; ls",
    "Makefile\nb\n",
    { files: { Makefile: ".PRECIOUS: b\na b:\n\techo part > $@; kill $$PPID; sleep 0.1\n" } },
  ],
  [
    "GNUMAKEFLAGS",
    "GNUMAKEFLAGS=-n make; echo 'GNUMAKEFLAGS += -s' >> Makefile; make",
    "echo a\na\n",
    { files: { Makefile: "a:\n\techo a\n" } },
  ],
  [
    "MAKEFILES gives no default goal, and .EXTRA_PREREQS applies to no makefile",
    "MAKEFILES=other make -l 1.5",
    "first\nall\n",
    { files: { other: "wrong:\n\t@echo $@\n", Makefile: ".EXTRA_PREREQS = first\nall first:\n\t@echo $@\n" } },
  ],
  [
    "GPATH",
    "mkdir s; touch -d 2000-01-01 s/a; touch b; make; make GPATH=",
    "s/a\ns/a\na\na\n",
    { files: { Makefile: "VPATH = s\nGPATH = s\nall: a\n\t@echo $^\na: b\n\t@echo $@\n" } },
  ],
  [
    "flavours and origins",
    "E=1 make C=2",
    "x y 2 a b file command line environment override default automatic undefined simple\n",
    {
      files: {
        Makefile:
          "A = $(B)\nB := x\nB += y\nC ?= no\nD != echo a; echo b\noverride O = o\nall:\n\t@echo $(A) $(C) $(D) $(foreach v,A C E O CC @ Z,$(origin $v)) $(flavor B)\n",
      },
    },
  ],
  [
    "text functions",
    "make -s",
    "b.c d/a.o|b.h d/a.o b.h|d/a.o|./ d/ ./|.c .o .c|a1 b|d/a.o b.c|b-c d/a-o b-c\n",
    {
      files: {
        Makefile:
          "L = b.c d/a.o b.c\n$(info $(sort $L)|$(L:.c=.h)|$(filter %.o,$L)|$(dir $L)|$(suffix $L)|$(join a b,1)|$(wordlist 2,9,$L)|$(subst .,$(or ,-),$L))\nall:\n",
      },
    },
  ],
  [
    "define, call and eval",
    "make",
    "a 3 2 1\nb 3 2 1\n",
    {
      files: {
        Makefile:
          "define rule\n$1: ; @echo $$@ $2\nall: $1\nendef\nall:\nreverse = $(if $1,$(call reverse,$(wordlist 2,9,$1)) $(firstword $1))\n$(foreach t,a b,$(eval $(call rule,$t,$(call reverse,1 2 3))))\n",
      },
    },
  ],
  [
    "conditionals",
    "make; make X=1; make Y='a b'",
    "[z ]\n[x]\n[y]\n",
    {
      files: {
        Makefile:
          'ifdef X\nV = x\nelse ifeq ($(Y), a b)\nV = y\nelse\n  ifneq "1" \'2\'\nV = z # note\n  endif\nendif\nall: ; @echo "[$(V)]"\n',
      },
    },
  ],
  [
    "a chain of pattern rules removes what was between",
    "make; make; ls",
    "cp a.1 a.2\ncp a.2 a.3\nrm a.2\nmake: Nothing to be done for 'all'.\nMakefile\na.1\na.3\n",
    { files: { Makefile: "all: a.3\n%.2: %.1\n\tcp $< $@\n%.3: %.2\n\tcp $< $@\n", "a.1": "" } },
  ],
  [
    "only newer prerequisites are in $?",
    "touch -d 2020-01-01 a b; touch -d 2021-01-01 out; make; make -q; echo $?; touch b; make -q; echo $?; make",
    "0\n1\nb / a b / d\n",
    { files: { Makefile: "out: a b | d\n\t@echo $? / $^ / $|\nd: ; @mkdir d\n" } },
  ],
  [
    "failures, -k and -i",
    "make; make -k; make -i",
    {
      stdout: "b\nb\n",
      stderr:
        "make: [Makefile:3: a] Error 4 (ignored)\nmake: *** [Makefile:4: a] Error 3\nmake: [Makefile:3: a] Error 4 (ignored)\nmake: *** [Makefile:4: a] Error 3\nmake: Target 'all' not remade because of errors.\nmake: [Makefile:3: a] Error 4 (ignored)\nmake: [Makefile:4: a] Error 3 (ignored)\n",
      exitCode: 0,
    },
    { files: { Makefile: "all: a b\na:\n\t-@exit 4\n\t@exit 3\nb: ; @echo b\n" } },
  ],
  [
    "a missing rule",
    "make",
    { stdout: "", stderr: "make: *** No rule to make target 'gone', needed by 'all'.  Stop.\n", exitCode: 2 },
    { files: { Makefile: "all: gone\n" } },
  ],
  [
    "spaces for a tab",
    "make",
    {
      stdout: "",
      stderr: "Makefile:2: *** missing separator (did you mean TAB instead of 8 spaces?).  Stop.\n",
      exitCode: 2,
    },
    { files: { Makefile: "all:\n        echo\n" } },
  ],
  [
    "a variable that holds itself",
    "make",
    {
      stdout: "",
      stderr: "Makefile:1: *** Recursive variable 'A' references itself (eventually).  Stop.\n",
      exitCode: 2,
    },
    { files: { Makefile: "A = $(A)\nall: ; @echo $(A)\n" } },
  ],
  [
    "a cycle is dropped",
    "make",
    { stdout: "b\n", stderr: "make: Circular b <- a dependency dropped.\n", exitCode: 0 },
    { files: { Makefile: "a: b\nb: a ; @echo b\n" } },
  ],
  [
    "recursion passes on options and variables",
    "make -k V='a b'; make -sn",
    "make[1]: Entering directory '/home/user/d'\na b w 1 kw\nmake[1]: Leaving directory '/home/user/d'\nmake -C d\necho own $W 1 ns\n",
    {
      files: {
        Makefile: "export W = w\nall: ; @$(MAKE) -C d\n",
        "d/Makefile": "V = own\nall: ; @echo $(V) $$W $(MAKELEVEL) $(firstword $(MAKEFLAGS))\n",
      },
    },
  ],
  [
    "an included file is made first",
    "make",
    "echo X=1 > x.mk\n1 1\n",
    { files: { Makefile: "include x.mk\nall: ; @echo $(X) $(MAKE_RESTARTS)\nx.mk: ; echo X=1 > $@\n" } },
  ],
  [
    "variables of targets and patterns",
    "make",
    "g t x\ng t p\n",
    {
      files: {
        Makefile:
          "V = g\nall: V += t\nall: private P = p\n%.x: V += x\nall: a.x ; @echo $(V) $(P)\na.x: ; @echo $(V) $(P)\n",
      },
    },
  ],
  [
    "second expansion, static patterns and vpath",
    "make",
    "b.out from ./src/b.in\na.out from ./src/a.in b.out\n",
    {
      files: {
        Makefile:
          "vpath %.in ./src/\n.SECONDEXPANSION:\na_needs = b.out\nall: a.out\na.out b.out: %.out: %.in $$($$*_needs)\n\t@echo $@ from $^\n",
        "src/a.in": "",
        "src/b.in": "",
      },
    },
  ],
  [
    "one shell, with flags",
    "make",
    { stdout: "1\n", stderr: "make: *** [Makefile:5: all] Error 1\n", exitCode: 2 },
    {
      files: {
        Makefile: ".ONESHELL:\nSHELL = bash\n.SHELLFLAGS = -ec\nall:\n\t@x=1\n\t@echo $$x\n\tfalse\n\techo never\n",
      },
    },
  ],
  [
    "grouped and double-colon rules",
    "make -j2 | sort",
    "once\none\ntwo\n",
    { files: { Makefile: "all:: a b ; @echo one\nall:: ; @echo two\na b &: ; @echo once; touch a b\n" } },
  ],
  [
    "jobs run together",
    "make -j2",
    "b\na\n",
    { files: { Makefile: "all: a b\na: ; @while [ ! -e go ]; do sleep 0.01; done; echo a\nb: ; @echo b; touch go\n" } },
  ],
  [
    "built-in rules",
    "make -n p CFLAGS=-O",
    "cc -O   -c -o p.o p.c\ncc -O   -c -o q.o q.c\ncc   p.o q.o   -o p\n",
    { files: { Makefile: "p: p.o q.o\n", "p.c": "", "q.c": "" } },
  ],
  [
    "a simple echo is not sh's",
    "make",
    "a\\nb\nc\nd\ne\n",
    { files: { Makefile: "all:\n\t@echo 'a\\nb'\n\t@echo \"c\\nd\"\n\t@echo -e e\n" } },
  ],
  [
    "a makefile may add to MAKEFLAGS",
    "make",
    { stdout: "a\n", stderr: "Makefile:2: warning: undefined variable 'U'\n", exitCode: 0 },
    { files: { Makefile: "MAKEFLAGS += --silent --warn-undefined-variables\nall: ; echo a$(U)\n" } },
  ],
]);

scripts([
  ["a makefile from Windows", "make", "a b\n", { files: { Makefile: "\ufeffV = a \\\r\n b\r\nall:\r\n\t@echo $(V)" } }],
  [
    "an edit straight after make is newer",
    "for i in 1 2 3 4 5; do echo $i > a; make; cat b; done",
    "1\n2\n3\n4\n5\n",
    { files: { Makefile: "b: a ; @cp a b" }, own: "a disk's times are too coarse for it" },
  ],
  [
    "a value that keeps doubling",
    "make",
    { stderr: expect.stringContaining("too long"), exitCode: 2 },
    { files: { Makefile: "f = $(call f,$1$1)\n$(call f,x)" }, own: "the limit is memsh's" },
  ],
]);

test.for(["f = $(call f)\n$(f)", "include Makefile", "f = $(eval $(value f))\n$(f)", "a: ; @$(MAKE) -s"])(
  "%j ends at a limit",
  async (Makefile) => {
    expect((await run("make", { files: { Makefile }, limits: { memoryBytes: 2 ** 22 } })).limit).toBe("memoryBytes");
  },
);
