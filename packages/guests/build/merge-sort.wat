;; Takes the place of jq's `qsort`. musl's is a smoothsort, which compares three times as often, and jq's comparisons
;; are slow. This splits and merges as glibc's does, so values that have no order, as NaN has none, end where they do there.
(module
  (type $comparison (func (param i32 i32) (result i32)))
  (import "jq" "emscripten_builtin_malloc" (func $malloc (param i32) (result i32)))
  (import "jq" "emscripten_builtin_free" (func $free (param i32)))
  (memory 1)
  (table 1 funcref)

  ;; $spare has room for half of the items.
  (func $sort (param $to i32) (param $count i32) (param $size i32) (param $compare i32) (param $spare i32)
    (local $half i32) (local $left i32) (local $leftEnd i32) (local $right i32) (local $rightEnd i32)
    (if (i32.lt_u (local.get $count) (i32.const 2)) (then (return)))
    (local.set $half (i32.shr_u (local.get $count) (i32.const 1)))
    (local.set $right (i32.add (local.get $to) (i32.mul (local.get $half) (local.get $size))))
    (local.set $rightEnd (i32.add (local.get $to) (i32.mul (local.get $count) (local.get $size))))
    (call $sort (local.get $to) (local.get $half) (local.get $size) (local.get $compare) (local.get $spare))
    (call $sort (local.get $right) (i32.sub (local.get $count) (local.get $half))
      (local.get $size) (local.get $compare) (local.get $spare))

    ;; The left half moves out of the way.
    (local.set $left (local.get $spare))
    (local.set $leftEnd (i32.add (local.get $spare) (i32.sub (local.get $right) (local.get $to))))
    (memory.copy (local.get $left) (local.get $to) (i32.sub (local.get $right) (local.get $to)))
    (loop $merge
      (if (i32.le_s
            (call_indirect (type $comparison) (local.get $left) (local.get $right) (local.get $compare))
            (i32.const 0))
        (then
          (memory.copy (local.get $to) (local.get $left) (local.get $size))
          (local.set $left (i32.add (local.get $left) (local.get $size))))
        (else
          (memory.copy (local.get $to) (local.get $right) (local.get $size))
          (local.set $right (i32.add (local.get $right) (local.get $size)))))
      (local.set $to (i32.add (local.get $to) (local.get $size)))
      (br_if $merge (i32.and
        (i32.lt_u (local.get $left) (local.get $leftEnd))
        (i32.lt_u (local.get $right) (local.get $rightEnd)))))
    ;; What is left of the right half is in its place.
    (memory.copy (local.get $to) (local.get $left) (i32.sub (local.get $leftEnd) (local.get $left))))

  (func $qsort (param $items i32) (param $count i32) (param $size i32) (param $compare i32)
    (local $spare i32)
    (local.set $spare (call $malloc (i32.mul (i32.shr_u (local.get $count) (i32.const 1)) (local.get $size))))
    (if (i32.eqz (local.get $spare)) (then (unreachable)))
    (call $sort (local.get $items) (local.get $count) (local.get $size) (local.get $compare) (local.get $spare))
    (call $free (local.get $spare))))
