import { createHash, timingSafeEqual } from "node:crypto";
import { RateLimit } from "./rate.js";

const WRONG_KEYS_A_MINUTE = 30;

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Compares in constant time, and stops answering a client that keeps guessing. */
export class KeyCheck {
  readonly guesses = new RateLimit(WRONG_KEYS_A_MINUTE);
  private readonly expected: Buffer;

  constructor(key: string) {
    this.expected = digest(key);
  }

  judge(client: string, given: string): "right" | "wrong" | "blocked" {
    if (this.guesses.isSpent(client)) return "blocked";
    if (timingSafeEqual(digest(given), this.expected)) return "right";
    this.guesses.spend(client);
    return "wrong";
  }
}
