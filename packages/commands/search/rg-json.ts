import { byteLength, encode } from "../../kit/index.js";
import type { Line } from "../shared/query.js";
import type { Scanner } from "../shared/scanner.js";
import { matchesIn, RgPrinter, type Totals } from "./rg-printer.js";

function data(text: string): object {
  return text.isWellFormed() ? { text } : { bytes: encode(text).toString("base64") };
}

function duration(milliseconds: number): object {
  const seconds = milliseconds / 1000;
  return { secs: Math.floor(seconds), nanos: Math.floor((seconds % 1) * 1e9), human: `${seconds.toFixed(6)}s` };
}

function statistics(totals: Totals): object {
  return {
    elapsed: duration(totals.milliseconds),
    searches: totals.searches,
    searches_with_match: totals.searchesWithMatch,
    bytes_searched: totals.bytesSearched,
    bytes_printed: totals.bytesPrinted,
    matched_lines: totals.matchedLines,
    matches: totals.matches,
  };
}

/** Writes ripgrep's JSON Lines messages. */
export class JsonPrinter extends RgPrinter {
  line(line: Line): void {
    if (!this.started) this.message("begin", {});
    this.started = true;
    let start = 0;
    let counted = 0;
    const submatches = matchesIn(this.query, line).map((match) => {
      start += byteLength(line.text.slice(counted, match.index));
      counted = match.index;
      return { match: data(match[0]), start, end: start + byteLength(match[0]) };
    });
    this.message(line.selected ? "match" : "context", {
      lines: data(line.terminated ? line.text + this.query.delimiter : line.text),
      line_number: this.query.numbers ? line.number : null,
      absolute_offset: line.offset,
      submatches,
    });
  }

  end(totals: Totals, { binaryOffset }: Scanner): void {
    if (this.started) this.message("end", { binary_offset: binaryOffset ?? null, stats: statistics(totals) });
  }

  summary(totals: Totals, milliseconds: number): void {
    const summary = { data: { elapsed_total: duration(milliseconds), stats: statistics(totals) }, type: "summary" };
    this.write(`${JSON.stringify(summary)}\n`);
  }

  private message(type: string, fields: object): void {
    this.write(`${JSON.stringify({ type, data: { path: data(this.name), ...fields } })}\n`);
  }
}
