import MarkdownIt, { type Token } from "markdown-it";
import { type ComponentChild, h, type JSX } from "preact";
import { useMemo } from "preact/hooks";
import { revealed } from "./hidden-characters.ts";
import { Prose } from "./prose.tsx";

// markdown-it only parses. Its tokens become elements here, so no text is ever read as HTML, and the only attribute
// that a text can choose is a link's address.

const parser = new MarkdownIt({ html: false, linkify: true, breaks: true });
// Without this, a file's name such as notes.md would be taken for a site's.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

/** A longer text would hold up the page while it is parsed and laid out, so it is shown plain. */
const longest = 200_000;
/** Emphasis can be nested without end, which would overflow the stack. Deeper than this, only its text is shown. */
const deepest = 50;

/** A model's Markdown. HTML in it is shown as text, and an image as a link, so that showing it loads nothing. */
export function Markdown({ text }: { text: string }): JSX.Element {
  return useMemo(
    () =>
      text.length > longest ? (
        <Prose text={text} foldAt={longest} />
      ) : (
        <div class="markdown">{elementsOf(withOrderedHeadings(parser.parse(text, {})))}</div>
      ),
    [text],
  );
}

/** Renumbers the headings to come below the page's own and to skip no level, as screen readers expect. */
function withOrderedHeadings(tokens: Token[]): Token[] {
  let above: string[] = [];
  for (const token of tokens.filter(({ type }) => type === "heading_open")) {
    above = [...above.filter((tag) => tag < token.tag), token.tag];
    token.tag = `h${Math.min(above.length + 1, 6)}`;
  }
  return tokens;
}

/** Nests a flat list of tokens, in which one opens each element and another closes it. */
function elementsOf(tokens: readonly Token[]): ComponentChild[] {
  const open: { token: Token; siblings: ComponentChild[] }[] = [];
  let children: ComponentChild[] = [];
  let depth = 0;
  for (const token of tokens) {
    depth += token.nesting;
    const isTooDeep = token.nesting === 1 ? depth > deepest : token.nesting === -1 && depth >= deepest;
    if (isTooDeep) continue;
    if (token.nesting === 1) {
      open.push({ token, siblings: children });
      children = [];
      continue;
    }
    const parent = token.nesting === -1 ? open.pop() : undefined;
    if (parent) {
      parent.siblings.push(container(parent.token, children));
      children = parent.siblings;
    } else {
      const isInLink = open.some((one) => one.token.type === "link_open");
      for (const leaf of leaves(token, isInLink)) children.push(leaf);
    }
  }
  return children;
}

function leaves(token: Token, isInLink: boolean): ComponentChild[] {
  const text = revealed(token.content);
  switch (token.type) {
    case "inline":
      return elementsOf(token.children ?? []);
    case "softbreak":
    case "hardbreak":
      return [h("br", null)];
    case "hr":
      return [h("hr", null)];
    case "code_inline":
      return [h("code", null, text)];
    case "fence":
    case "code_block":
      return [h("pre", { class: "code", dir: "ltr" }, h("code", null, text.replace(/\n$/, "")))];
    case "image": {
      const label = text.trim() ? `[Image: ${text}]` : "[Image]";
      return [isInLink ? label : linkTo(token.attrGet("src"), [label])];
    }
    default:
      return text === "" ? [] : [text];
  }
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  // The paragraphs of a tight list are hidden.
  if (token.hidden) return children;
  switch (token.type) {
    case "link_open":
      return linkTo(token.attrGet("href"), children);
    case "ordered_list_open":
      return h("ol", { dir: "auto", start: Number(token.attrGet("start") ?? 1) }, children);
    case "table_open":
      // A wide table scrolls sideways, which takes a box that the keyboard can reach.
      return h("div", { class: "wide", role: "group", "aria-label": "Table", tabIndex: 0 }, h("table", null, children));
    case "th_open":
    case "td_open": {
      const [, side] = String(token.attrGet("style")).split("text-align:");
      return h(children.length === 0 ? "td" : token.tag, { "data-align": side }, children);
    }
    case "heading_open":
      return children.length === 0 ? null : h(token.tag, { dir: "auto" }, children);
    case "paragraph_open":
    case "bullet_list_open":
      return h(token.tag, { dir: "auto" }, children);
    default:
      return h(token.tag, null, children);
  }
}

/** Only an address on the web or for mail becomes a link. Any other could lead into the Studio itself, or run code. */
function linkTo(address: unknown, children: ComponentChild[]): ComponentChild {
  const href = String(address);
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children.length === 0 ? href : children}
    </a>
  );
}
