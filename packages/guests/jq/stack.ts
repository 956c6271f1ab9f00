/**
 * The module's own stack, of 64 KB, overflows at 100 levels of nesting. The build makes room for this one, between it
 * and the heap. Nothing guards its end, so it is larger than a worker's own stack, whose overflow is caught.
 */
export const STACK_PAGES = 512;
