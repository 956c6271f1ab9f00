/** A size as `ls -h` and `du -h` show it: rounded up, with one decimal below ten. */
export function humanSize(bytes: number, base: 1000 | 1024): string {
  if (bytes < base) return String(bytes);
  const units = base === 1000 ? "kMGTPEZY" : "KMGTPEZY";
  let power = 1;
  while (power < units.length && Math.ceil(bytes / base ** power) >= base) power++;
  const tenths = Math.ceil((bytes * 10) / base ** power);
  return (tenths < 100 ? (tenths / 10).toFixed(1) : Math.ceil(bytes / base ** power)) + units[power - 1];
}
