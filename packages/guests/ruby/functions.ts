/** What the guest calls, by its index in the pinned build. The package's debugging build has the names. */
export const RUBY_FUNCTIONS = {
  ruby_init: 3738,
  ruby_options: 3739,
  ruby_cleanup: 3743,
  rb_protect: 3766,
  ruby_sysinit: 7030,
  rb_iseq_eval: 8683,
  rb_wasm_handle_fiber_unwind: 9765,
  rb_wasm_handle_scan_unwind: 9769,
  rb_wasm_handle_jmp_unwind: 9774,
  malloc: 17_289,
};
