export { launch } from "./execute/launch.js";
export { Interpreter, type Task } from "./interpreter.js";
export { interpreterPrograms } from "./programs.js";
export { interpolate } from "./syntax/interpolate.js";
