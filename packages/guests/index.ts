export { type GuestOptions, runGuest } from "./host/run.js";
