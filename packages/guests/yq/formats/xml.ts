// XML as maps: attributes and mixed text get marked keys, and repeated elements become a sequence.
import { SaxesParser } from "saxes";
import { map, Node, seq, str, YqError } from "../node.js";
import { checkDepth, type Settings } from "./settings.js";

const INSTRUCTION = "+p_";
const DIRECTIVE = "+directive";
const ENTITIES = new Map(
  Object.entries({ "&": "amp", "<": "lt", ">": "gt", '"': "#34", "'": "#39", "\t": "#x9", "\r": "#xD" }),
);

class Element {
  readonly members = new Map<string, Node[]>();
  readonly texts: string[] = [];
  /** By the name of the member that they precede. */
  readonly comments = new Map<string, string>();
  pendingComment = "";

  add(name: string, value: Node): void {
    if (this.members.get(name)?.push(value) === undefined) this.members.set(name, [value]);
    if (this.pendingComment !== "") this.comments.set(name, (this.comments.get(name) ?? "") + this.pendingComment);
    this.pendingComment = "";
  }

  toNode(contentName: string): Node {
    const oneOrAll = (nodes: Node[]): Node => (nodes.length === 1 ? nodes[0] : seq(nodes));
    const text = this.texts.length === 0 ? undefined : oneOrAll(this.texts.map(str));
    const trailing = this.pendingComment.trimEnd();
    if (this.members.size === 0) return Object.assign(text ?? new Node("scalar", "!!null"), { trailing });
    const result = Object.assign(map(), { foot: trailing });
    if (text !== undefined) result.add(text, str(contentName));
    for (const [name, values] of this.members) {
      result.add(oneOrAll(values), Object.assign(str(name), { head: this.comments.get(name)?.trimEnd() ?? "" }));
    }
    return result;
  }
}

export function readXml(text: string, { xmlAttributePrefix, xmlContentName }: Settings): Node[] {
  if (text.trim() === "") return [];
  // Several top-level elements are allowed, as yq writes them; a prolog needs the parser's document mode.
  const parser = new SaxesParser({ fragment: !/^\s*<\?xml|<!DOCTYPE/.test(text) });
  const open = [new Element()];
  const current = (): Element => open[open.length - 1];
  const addText = (data: string): void => {
    if (data.trim() !== "") current().texts.push(data.trim());
  };
  parser.on("error", (error) => {
    throw new YqError(`xml: ${error.message}`);
  });
  parser.on("xmldecl", () =>
    current().add(`${INSTRUCTION}xml`, str(text.slice("<?xml".length, text.indexOf("?>")).trim())),
  );
  parser.on("processinginstruction", ({ target, body }) => current().add(INSTRUCTION + target, str(body)));
  parser.on("doctype", (body) => current().add(DIRECTIVE, str(`DOCTYPE${body}`)));
  parser.on("comment", (comment) => {
    current().pendingComment += `${comment.trim().replace(/^\s*/gm, "# ")}\n`;
  });
  parser.on("text", addText);
  parser.on("cdata", addText);
  parser.on("opentag", ({ attributes }) => {
    checkDepth(open.push(new Element()));
    for (const [name, value] of Object.entries(attributes)) current().add(xmlAttributePrefix + name, str(value));
  });
  parser.on("closetag", ({ name }) => {
    const node = (open.pop() as Element).toNode(xmlContentName);
    current().add(name, node);
  });
  parser.write(text).close();
  return [open[0].toNode(xmlContentName)];
}

function escaped(text: string): string {
  return text.replace(/[&<>"'\t\r]/g, (character) => `&${ENTITIES.get(character)};`);
}

function comment(text: string): string {
  return text === ""
    ? ""
    : `<!-- ${text
        .replace(/^# ?/gm, "")
        .trim()
        .replace(/-(?=-)/g, "- ")} -->`;
}

function checkName(name: string): string {
  if (!/^[^\s<>&"'=/]+$/.test(name)) throw new YqError(`cannot use '${name}' as a name in XML`);
  return name;
}

/** The lines of a map's member, or of one item if the member is a sequence. */
function member(name: string, node: Node, margin: string, settings: Settings): string[] {
  if (node.kind === "seq") return node.children.flatMap((item) => member(name, item, margin, settings));
  if (name.startsWith(INSTRUCTION)) return [`${margin}<?${name.slice(INSTRUCTION.length)} ${node.value}?>`];
  if (name === DIRECTIVE) return [`${margin}<!${node.value}>`];
  let [attributes, text] = ["", escaped(node.value)];
  const elements = node.children.filter((child) => {
    if (child.name === settings.xmlContentName)
      text += child.kind === "seq" ? child.children.map(({ value }) => escaped(value)).join(" ") : escaped(child.value);
    else if (!child.name.startsWith(settings.xmlAttributePrefix)) return true;
    else if (child.kind !== "scalar")
      throw new YqError(`cannot use ${child.tag} as attribute, only scalars are supported`);
    else attributes += ` ${checkName(child.name.slice(settings.xmlAttributePrefix.length))}="${escaped(child.value)}"`;
    return false;
  });
  const start = `${margin}<${checkName(name)}${attributes}>${text}${comment(node.trailing)}`;
  const end = `${comment(node.foot)}</${name}>`;
  const inner = members(elements, margin + " ".repeat(settings.indent), settings);
  return inner.length === 0 ? [start + end] : [start, ...inner, margin + end];
}

function members(children: readonly Node[], margin: string, settings: Settings): string[] {
  return children.flatMap((child) => {
    const head = comment(child.key?.head ?? "");
    return [...(head === "" ? [] : [margin + head]), ...member(child.name, child, margin, settings)];
  });
}

export function writeXml(root: Node, settings: Settings): string {
  if (root.kind === "scalar") return escaped(root.value);
  if (root.kind === "seq") throw new YqError("cannot encode !!seq to XML - only maps can be encoded");
  return `${members(root.children, "", settings).join(settings.indent === 0 ? "" : "\n")}\n`;
}
