export interface Signature {
  readonly min: number;
  readonly max: number;
  /** The positions of arguments that are, or may be, arrays or places to assign to. */
  readonly places: readonly number[];
  /** Whether it may have to wait: for a stream, a command, a comparison function or the budget. */
  readonly blocks: boolean;
  /** A gawk extension, whose name a program may take for a parameter. */
  readonly extension: boolean;
}

function posix(min: number, max = min, places: number[] = [], blocks = false): Signature {
  return { min, max, places, blocks, extension: false };
}

function gawk(...shape: Parameters<typeof posix>): Signature {
  return { ...posix(...shape), extension: true };
}

export const SIGNATURES: ReadonlyMap<string, Signature> = new Map(
  Object.entries({
    atan2: posix(2),
    close: posix(1, 2, [], true),
    cos: posix(1),
    exp: posix(1),
    fflush: posix(0, 1, [], true),
    gsub: posix(2, 3, [2], true),
    index: posix(2),
    int: posix(1),
    length: posix(0, 1, [0]),
    log: posix(1),
    match: posix(2, 3, [2]),
    rand: posix(0),
    sin: posix(1),
    split: posix(2, 4, [1, 3], true),
    sprintf: posix(1, Infinity),
    sqrt: posix(1),
    srand: posix(0, 1),
    sub: posix(2, 3, [2], true),
    substr: posix(2, 3),
    system: posix(1, 1, [], true),
    tolower: posix(1),
    toupper: posix(1),
    and: gawk(2, Infinity),
    asort: gawk(1, 3, [0, 1], true),
    asorti: gawk(1, 3, [0, 1], true),
    compl: gawk(1),
    gensub: gawk(3, 4, [], true),
    isarray: gawk(1, 1, [0]),
    lshift: gawk(2),
    mkbool: gawk(1),
    mktime: gawk(1, 2),
    or: gawk(2, Infinity),
    patsplit: gawk(2, 4, [1, 3], true),
    rshift: gawk(2),
    strftime: gawk(0, 3),
    strtonum: gawk(1),
    systime: gawk(0),
    typeof: gawk(1, 1, [0]),
    xor: gawk(2, Infinity),
  }),
);
