export { defineCommand, type Plugin } from "../system/index.js";
