"use strict";
// Words and labels enter the page only through `append`, which makes text of a string.

const byId = (id) => document.getElementById(id);
const sentences = JSON.parse(byId("data").textContent);
const BEAM = { top: 14, bottom: 170 };
const BARS = { top: 208, bottom: 288 };
const HEIGHT = 296;
const COLOURS = ["leading", "former", "followed"]; // in order of precedence
const CATEGORIES_LISTED = 4;
const MOST_BITS = 40; // a taller bar is cut, so that it does not flatten the rest
const NEVER_FOLDED = { tokens: 3, openNodes: 4 }; // the latest, and the innermost

let sentence, steps, at, followed;

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("plots").namespaceURI, tag), attributes, children);

function percent(share) {
  if (share < 0.001) return "<0.1%";
  const needsDecimal = share < 0.0995 || (share > 0.99 && share < 0.9995);
  return `${(100 * share).toFixed(needsDecimal ? 1 : 0)}%`;
}
const surprisal = (step) => step.syntactic + step.lexical;
const ranked = (index, rank) => steps[index]?.analyses.find((analysis) => analysis.rank === rank);

// An analysis of the step at `index`, and those that it continues.
function ancestry(index, rank) {
  const line = new Set();
  for (let analysis; (analysis = ranked(index--, rank)); rank = analysis.parent) line.add(analysis);
  return line;
}

// The class that colours each analysis. Following one never changes what the story's colours mean.
function colouring() {
  const lines = {
    leading: ancestry(at, 1),
    former: ancestry(at - 1, 1),
    followed: ancestry(at, followed),
  };
  const heir = steps[at].analyses.find((analysis) => analysis.parent === 1);
  if (heir) lines.former.add(heir);
  const colourOf = (analysis) => COLOURS.find((name) => lines[name].has(analysis)) ?? "other";
  for (const name of COLOURS) {
    byId(`${name}-key`).hidden = ![...lines[name]].map(colourOf).includes(name);
  }
  return colourOf;
}

// The plots

// A square-root scale keeps the unlikely analyses apart, and a late winner is one of those.
const shareY = (share) => BEAM.bottom - Math.sqrt(share) * (BEAM.bottom - BEAM.top);

function drawPlots(colourOf) {
  const columns = [...byId("words").children].map((word) => [word.offsetLeft, word.offsetWidth]);
  const xs = columns.map(([left, width]) => left + width / 2);
  const width = byId("words").offsetWidth;
  const peak = Math.max(1, ...steps.flatMap((step) => [surprisal(step), step.languageModel]));
  const mostBits = Math.min(10 * Math.ceil(peak / 10), MOST_BITS);
  const bitsY = (bits) => BARS.bottom - Math.min(bits / mostBits, 1) * (BARS.bottom - BARS.top);
  const ticks = [
    ...[0, 0.01, 0.1, 0.25, 0.5, 1].map((share) => [shareY(share), `${100 * share}%`]),
    ...[0, mostBits / 2].map((bits) => [bitsY(bits), bits]),
    [BARS.top, peak > mostBits ? `${mostBits}+` : mostBits],
  ];
  const title = (text, { top, bottom }) =>
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, text);
  byId("axes").replaceChildren(
    ...ticks.map(([y, text]) => svg("text", { class: "tick", x: 49, y: y + 4 }, text)),
    title("share of the beam", BEAM),
    title("surprisal, bits", BARS),
  );
  filled(byId("plots"), { width, height: HEIGHT }, []).replaceChildren(
    svg("rect", { class: "band", x: columns[at][0], width: columns[at][1], height: HEIGHT }),
    ...ticks.map(([y]) => svg("line", { class: "grid", x2: width, y1: y, y2: y })),
    ...steps.map((step, index) => bars(step, xs[index], bitsY, index > at)),
    ...["other", ...COLOURS.toReversed()].flatMap((colour) => lineages(xs, colour, colourOf)),
  );
  byId("plots").onclick = (event) => {
    const x = event.clientX - byId("plots").getBoundingClientRect().left;
    show(columns.findLastIndex(([left]) => left <= x));
  };
}

function bars(step, x, bitsY, isUnread) {
  const hasModel = step.languageModel !== null;
  const middle = hasModel ? x - 5 : x;
  const bar = (kind, left, width, from, to) =>
    svg("rect", { class: `bar ${kind}`, x: left, width, y: bitsY(to), height: bitsY(from) - bitsY(to) });
  const top = bitsY(Math.max(surprisal(step), step.languageModel));
  return svg(
    "g",
    { class: isUnread ? "unread" : "" },
    bar("syntactic", middle - 10, 20, 0, step.syntactic),
    bar("lexical", middle - 10, 20, step.syntactic, surprisal(step)),
    ...(hasModel ? [bar("model", middle + 12, 8, 0, step.languageModel)] : []),
    svg("text", { x: middle, y: top - 4 }, surprisal(step).toFixed(1)),
  );
}

// A dot for each analysis of one colour so far, joined to the one that it continues.
function lineages(xs, colour, colourOf) {
  const links = [];
  const dots = [];
  steps.slice(0, at + 1).forEach((step, index) => {
    for (const analysis of step.analyses.filter((each) => colourOf(each) === colour)) {
      const [x, y] = [xs[index], shareY(analysis.probability)];
      const parent = ranked(index - 1, analysis.parent);
      if (parent) {
        const [x0, y0] = [xs[index - 1], shareY(parent.probability)];
        const d = `M${x0} ${y0}C${(x0 + x) / 2} ${y0} ${(x0 + x) / 2} ${y} ${x} ${y}`;
        links.push(svg("path", { class: `link ${colour}`, d }));
      }
      const tip = svg("title", {}, `Rank ${analysis.rank}: ${percent(analysis.probability)}`);
      const dot = svg("circle", { class: colour, cx: x, cy: y, r: colour === "other" ? 4 : 5.5 }, tip);
      dot.onclick = (event) => {
        event.stopPropagation();
        show(index, analysis.rank);
      };
      dots.push(dot);
    }
  });
  return [...links, ...dots];
}

// What the word did, in words

function tellStory() {
  const step = steps[at];
  const story = [
    html("b", {}, step.word ? `“${step.word}”` : "Ending here"),
    ` costs ${surprisal(step).toFixed(1)} bits, of which ${step.syntactic.toFixed(1)} are syntactic. `,
    step.languageModel === null ? "" : `The language model alone gives ${step.languageModel.toFixed(1)}. `,
    ...changeOfLead(step),
  ];
  if (step.isWidened) {
    story.push(" The usual beam lost its analysis here, so this beam is a wider search’s.");
  }
  byId("story").replaceChildren(...story);
}

function changeOfLead({ analyses: [leader], status, formerLeader, beamSize }) {
  if (!leader) {
    return [
      "No analysis in the beam could finish, so the sentence was parsed again, with its end known. ",
      status === "reparsed"
        ? "The cost is how far the trees then found fall short of the beam’s probability before the end."
        : "That found no tree either, so the cost is that of a guess among the parser’s actions.",
    ];
  }
  if (status === "restarted") return ["No analysis could go on, so search began afresh."];
  const now = `${percent(leader.probability)} of a beam of ${beamSize}`;
  if (at === 0) return [`The likeliest analysis has ${now}.`];
  if (leader.parent === 1) return [`The likeliest analysis continues the last one, and has ${now}.`];
  const parent = ranked(at - 1, leader.parent);
  return [
    html("b", { class: "leading" }, "A new analysis leads"),
    `, with ${now}. Before this word it was `,
    parent ? `ranked ${parent.rank}, with ${percent(parent.probability)}. ` : "outside the beam. ",
    html("b", { class: "former" }, "The former leader"),
    ` had ${percent(ranked(at - 1, 1).probability)}, and `,
    formerLeader ? `its continuations now have ${percent(formerLeader)}.` : "has left the beam.",
  ];
}

// Categories and analyses

function listCategories() {
  const { categories, lastIsPredicted } = steps[at];
  byId("category-section").hidden = !categories.some((shares) => shares.length);
  byId("category-note").textContent = lastIsPredicted
    ? "Over the whole beam. The latest word’s is not chosen yet: this is the model’s prediction."
    : "Over the whole beam.";
  const choice = ([category, share]) =>
    html("div", { style: `--share: ${100 * share}%` }, category, html("small", {}, percent(share)));
  byId("categories").replaceChildren(
    ...categories.map((shares, position) => {
      const isPredicted = lastIsPredicted && position === categories.length - 1;
      return html(
        "div",
        { class: isPredicted ? "token predicted" : "token" },
        sentence.tokens[position],
        html("small", {}, isPredicted ? " predicted" : ""),
        ...shares.slice(0, CATEGORIES_LISTED).map(choice),
      );
    }),
  );
}

function nodeOf(number) {
  const [label, start, end, isOpen] = sentence.nodes[number];
  return { number, label, start, end, isOpen };
}

// The largest finished phrases that are the same, inside too, in every analysis on show.
function sharedPhrases({ analyses, end }) {
  const inside = (analysis, phrase) =>
    analysis.nodes
      .slice(0, analysis.nodes.indexOf(phrase.number) + 1)
      .filter((number) => nodeOf(number).start >= phrase.start)
      .join();
  const phrases = [];
  for (const node of analyses[0].nodes.map(nodeOf).reverse()) {
    const isOld = node.end <= (phrases.at(-1)?.start ?? end - NEVER_FOLDED.tokens);
    if (!isOld || node.end - node.start < 3) continue;
    if (analyses.every((other) => inside(other, node) === inside(analyses[0], node))) phrases.push(node);
  }
  return phrases;
}

// The outer open nodes that every analysis on show has. A long sentence piles up dozens.
function sharedOpenNodes({ analyses }) {
  const isShared = (number) => analyses.every((analysis) => analysis.nodes.includes(number));
  const open = analyses[0].nodes.filter((number) => nodeOf(number).isOpen);
  const shared = open.slice(NEVER_FOLDED.openNodes).filter(isShared);
  return new Set(shared.length > 2 ? shared : []);
}

// A grid with a column for each token or folded phrase, and each node in the row below its children.
function derivation(analysis, step, folded, hidden) {
  const cells = [];
  const columnOf = [];
  for (let start = analysis.start; start < step.end; ) {
    const end = folded.find((phrase) => phrase.start === start)?.end ?? start + 1;
    const words = sentence.tokens.slice(start, end);
    const text = words.length > 5 ? [...words.slice(0, 2), "…", ...words.slice(-2)] : words;
    const attributes = { class: words.length > 1 ? "leaf folded" : "leaf", title: words.join(" ") };
    cells.push(html("div", attributes, text.join(" ")));
    while (start < end) columnOf[start++] = cells.length;
  }
  if (step.word) cells.push(html("div", { class: "leaf folded" }, "…"));

  const rows = Array(cells.length + 1).fill(1); // the last that is taken in each column
  const [leader, second] = step.analyses;
  const rival = new Set((analysis === leader ? (second ?? leader) : leader).nodes);
  analysis.nodes.map(nodeOf).forEach(({ number, label, start, end, isOpen }, index) => {
    const holds = (phrase) => phrase.start <= start && index < analysis.nodes.indexOf(phrase.number);
    if (folded.some(holds) || hidden.has(number)) return;
    const [left, right] = [columnOf[start], columnOf[end - 1] + 1 + isOpen];
    const row = Math.max(...rows.slice(left, right)) + 1;
    rows.fill(row, left, right);
    const own = rival.has(number) ? "" : analysis === leader ? " own" : " own differs";
    const style = `grid-row: ${row}; grid-column: ${left} / ${right}`;
    const parts = label.split(/(?<=\)[/\\]|[/\\](?=\())/).flatMap((part) => [part, html("wbr", {})]);
    const kind = `node${isOpen ? " open" : ""}${own}`;
    cells.push(html("div", { class: kind, style }, html("span", {}, ...parts)));
  });
  const count = analysis.nodes.filter((number) => hidden.has(number)).length;
  const note = html("small", {}, count ? `and ${count} more open nodes, which all share` : "");
  return html("div", { class: "drawing" }, html("div", { class: "derivation" }, ...cells), note);
}

// The first later step at which a continuation of this analysis is the likeliest.
const laterLead = (analysis) =>
  steps.find((_, index) => index > at && ancestry(index, 1).has(analysis));

function listAnalyses(colourOf) {
  const step = steps[at];
  const folds = byId("fold").checked && step.analyses.length > 0;
  const folded = folds ? sharedPhrases(step) : [];
  const hidden = folds ? sharedOpenNodes(step) : new Set();
  const card = (analysis) => {
    const { rank, probability, parent } = analysis;
    const lead = rank > 1 && laterLead(analysis);
    const summary = html(
      "button",
      { title: "Follow this analysis in the plot", "aria-pressed": rank === followed },
      html("strong", {}, percent(probability)),
      html("div", { class: "meter", style: `--share: ${100 * probability}%` }),
      html("small", {}, `rank ${rank}`, parent ? `, was ${parent}` : ""),
      html("small", {}, lead ? `will lead at ${lead.word ? `“${lead.word}”` : "the end"}` : ""),
    );
    summary.onclick = () => {
      show(at, rank);
      byId("analyses").querySelector("[aria-pressed=true]").focus();
    };
    const kind = `analysis panel ${colourOf(analysis)}`;
    return html("div", { class: kind }, summary, derivation(analysis, step, folded, hidden));
  };
  byId("analysis-section").hidden = !step.analyses.length;
  byId("analyses").replaceChildren(...step.analyses.map(card));
  // Go towards the latest word, as far as keeps the first difference in sight.
  for (const drawing of document.querySelectorAll(".drawing")) {
    drawing.scrollLeft = (drawing.querySelector(".own")?.offsetLeft ?? drawing.scrollWidth) - 40;
  }
}

// Moving about

function show(index, rank = 1) {
  at = Math.min(Math.max(index, 0), steps.length - 1);
  followed = ranked(at, rank) ? rank : 1;
  const words = [...byId("words").children];
  words.forEach((word, position) => {
    word.className = position > at ? "unread" : "";
    word.ariaCurrent = position === at ? "step" : null;
  });
  byId("previous").disabled = at === 0;
  byId("next").disabled = at === steps.length - 1;
  const colourOf = colouring();
  tellStory();
  listCategories();
  listAnalyses(colourOf);
  drawPlots(colourOf); // last, as it measures the words, which a new scroll bar would move
  const { offsetLeft, offsetWidth } = words[at];
  byId("scroller").scrollLeft = offsetLeft - 0.6 * (byId("scroller").clientWidth - offsetWidth);
  byId("categories").scrollLeft = byId("categories").scrollWidth;
  const place = `sentence=${sentences.indexOf(sentence) + 1}&word=${at + 1}&rank=${followed}`;
  history.replaceState(null, "", `${location.href.split("#")[0]}#${place}`);
}

function choose(number, index = 0, rank = 1) {
  sentence = sentences[number] ?? sentences[0];
  byId("sentence").selectedIndex = sentences.indexOf(sentence);
  steps = sentence.steps;
  const button = (step, index) =>
    Object.assign(html("button", {}, step.word || "end"), { onclick: () => show(index) });
  byId("words").replaceChildren(...steps.map(button));
  byId("model-key").hidden = steps[0].languageModel === null;
  show(index, rank);
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  const number = (name) => parseInt(place.get(name)) || 1;
  choose(number("sentence") - 1, number("word") - 1, number("rank"));
}

// No script runs once a page is laid out for paper, and paper does not scroll.
function setPrinting(isPrinting) {
  document.body.classList.toggle("printing", isPrinting);
  byId("charts").style.zoom = 1;
  show(at, followed);
  for (const wide of isPrinting ? document.querySelectorAll("#charts, .drawing") : []) {
    wide.style.zoom = wide.clientWidth / wide.scrollWidth;
  }
}

const textOf = (each) => each.steps.map((step) => step.word).join(" ");
byId("sentence").append(...sentences.map((each, n) => html("option", {}, `${n + 1}. ${textOf(each)}`)));
byId("sentence").hidden = sentences.length < 2;
byId("sentence").onchange = ({ target }) => choose(target.selectedIndex);
byId("previous").onclick = () => show(at - 1);
byId("next").onclick = () => show(at + 1);
byId("fold").onchange = window.onresize = () => show(at, followed);
document.onkeydown = (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  show(at + move);
};
window.onbeforeprint = () => setPrinting(true);
window.onafterprint = () => setPrinting(false);
window.onhashchange = followAddress;
followAddress();
