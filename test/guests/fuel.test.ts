import { expect, test } from "vitest";
import loadWabt from "wabt";
import { addFuel } from "../../packages/guests/wasm/fuel.js";

const wabt = await loadWabt();

function metered(functions, fuel) {
  const text = `(module (global (mut i32) (i32.const 7)) (memory (export "memory") 4) ${functions})`;
  const binary = wabt.parseWat("test.wat", text, { simd: true, tail_call: true }).toBinary({}).buffer;
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(addFuel(binary)));
  exports.fuel.value = fuel;
  return exports;
}

test("a call and each turn of a loop take one unit, and results stay the same", () => {
  const { sum, fuel } = metered(
    `(func (export "sum") (param $n i32) (result f64) (local $total f64) (local i64)
      (block $done (loop $again
        (br_table $done 1 (i32.const 0)) ))
      (loop $next
        ;; The bytes of these constants include the opcode of a loop.
        (local.set $total (f64.add (local.get $total) (f64.const 0x1.0303030303030p+0)))
        (drop (f32.const 0x1.060606p-121)) (drop (i64.const 3)) (drop (i32.load offset=3 (i32.const 387)))
        (br_if $next (local.tee $n (i32.sub (local.get $n) (i32.trunc_sat_f32_s (f32.const 1))))))
      (f64.add (local.get $total) (f64.convert_i32_s (global.get 0))))`,
    100,
  );
  expect(sum(8)).toBeCloseTo(7 + 8 * (1 + 3 / 255));
  expect(fuel.value).toBe(100 - 1 - 1 - 8);
});

test.for([
  ["an endless loop", "(loop (br 0))"],
  ["a tree of calls without a loop", "(call $twice (i32.const 60))"],
  ["filling much memory", "(memory.fill (i32.const 0) (i32.const 1) (i32.const 200000))"],
  ["copying much memory", "(memory.copy (i32.const 0) (i32.const 1) (i32.const 200000))"],
])("%s traps", ([, body]) => {
  const { work, fuel, memory } = metered(
    `(func $twice (param i32) (if (local.get 0) (then
       (call $twice (i32.sub (local.get 0) (i32.const 1))) (call $twice (i32.sub (local.get 0) (i32.const 1))))))
     (func (export "work") ${body})`,
    10_000,
  );
  expect(work).toThrow(WebAssembly.RuntimeError);
  expect(fuel.value).toBeLessThan(0);
  expect(new Uint8Array(memory.buffer)[0]).toBe(0);
});

test("memory is still filled while there is fuel", () => {
  const { work, memory } = metered(
    `(func (export "work") (memory.fill (i32.const 1) (i32.const 9) (i32.const 2)))`,
    10,
  );
  work();
  expect([...new Uint8Array(memory.buffer, 0, 4)]).toEqual([0, 9, 9, 0]);
});

test("an instruction that it does not know is refused", () => {
  expect(() => metered("(func $f (return_call $f))", 1)).toThrow("cannot meter instruction 18");
});
