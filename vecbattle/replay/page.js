"use strict";
// Everything from the log enters the page as a text node or an attribute's value, never as markup.

const byId = (id) => document.getElementById(id);
const story = JSON.parse(byId("story").textContent);
const beats = story.beats;
const sides = [...story.players.keys()];
const lastBeat = beats.length - 1;
const BEAT_MS = 1100;
const STATS = { atk: "Atk", def: "Def", spa: "SpA", spd: "SpD", spe: "Spe" };
const GENDERS = { M: " ♂", F: " ♀" };
const CHART = { left: 40, right: 8, top: 10, bottom: 22 };

const states = [];
for (const beat of beats) states.push({ ...states.at(-1), ...beat.changes });

let now = 0;
let timer = null;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function chip(text, type) {
  const made = element("span", "chip", text);
  if (type) made.dataset.type = type;
  return made;
}

const named = (text, side) => element("bdi", `name p${side + 1}`, text);
const shareOf = (member) => Math.min(100, (100 * member.hp) / member.max_hp);
const statusChip = (member) => member.status && chip(member.status.toUpperCase(), member.status);
const holdings = (member) => [member.ability, member.item && member.item + (member.item_gone ? " (gone)" : "")];

function bar(share, earlier = share) {
  const fill = element("div", `fill ${share > 50 ? "" : share > 20 ? "fair" : "poor"}`);
  fill.style.width = `${share}%`;
  const made = element("div", "bar", fill);
  if (earlier > share) {
    const lost = made.appendChild(element("div", "lost"));
    Object.assign(lost.style, { left: `${share}%`, width: `${earlier - share}%` });
  }
  return made;
}

function memberCard(member) {
  if (!member) return element("div", "member unseen", element("div", "row", "Not seen"), bar(0));
  const state = !member.hp ? "fainted" : member.slot !== null ? "out" : member.appeared ? "" : "unseen";
  const label = element("div", "row", element("bdi", "", member.species), statusChip(member));
  const card = element("div", `member ${state}`, label, bar(shareOf(member)));
  const health = `${Math.round(shareOf(member))}% HP`;
  card.title = [member.name || member.species, health, ...holdings(member), ...member.moves].filter(Boolean).join("\n");
  return card;
}

function activeCard(member, earlier, side) {
  if (!member) return element("div", "active");
  const species = member.forme || member.species;
  const types = member.tera && member.tera !== "Stellar" ? [] : member.types;
  const about = `${species === member.name ? "" : `${species} · `}L${member.level}${GENDERS[member.gender] ?? ""}`;
  const health = !member.hp ? "Fainted" : member.max_hp === 100 ? `${member.hp}%` : `${member.hp} / ${member.max_hp}`;
  const stages = Object.entries(member.boosts).map(([stat, stage]) =>
    chip(`${stage > 0 ? "+" : "−"}${Math.abs(stage)} ${STATS[stat] ?? stat}`, stage > 0 ? "up" : "down"),
  );
  const chips = [
    member.tera && chip(`Tera ${member.tera}`, member.tera),
    ...types.map((type) => chip(type, type)),
    statusChip(member),
    ...stages,
    ...member.effects.map((effect) => chip(effect)),
  ];
  const moves = Array.from({ length: Math.max(4, member.moves.length) }, (_, index) =>
    element("span", index < member.moves.length ? "" : "note", member.moves[index] ?? "–"),
  );
  const card = element(
    "div",
    member.hp ? "active" : "active fainted",
    element("div", "row", named(member.name, side), element("span", "note", about), element("b", "end", health)),
    bar(shareOf(member), shareOf(earlier ?? member)),
    element("div", "chips", ...chips),
    element("div", "note", holdings(member).filter(Boolean).join(" · ")),
    element("div", "moves", ...moves),
  );
  card.dataset.type = member.tera || types[0] || "";
  return card;
}

function drawSide(side) {
  const state = states[now];
  const team = state[side];
  const keys = Array.from({ length: team.count }, (_, index) => `${side}.${index}`);
  const members = Array.from({ length: Math.max(team.size, keys.length) }, (_, index) => memberCard(state[keys[index]]));
  const actives = Array.from({ length: story.slots }, (_, slot) => {
    const key = keys.find((each) => state[each].slot === slot);
    return activeCard(state[key], states[now - 1]?.[key], side);
  });
  const conditions = Object.entries(team.conditions).map(([name, layers]) => chip(layers > 1 ? `${name} ×${layers}` : name));
  byId(`side${side}`).replaceChildren(
    element("div", "row", named(story.players[side], side), element("span", "chips conditions", ...conditions)),
    element("div", "team", ...members),
    element("div", "actives", ...actives),
  );
}

function writeLog() {
  return beats.map((beat, index) => {
    if (beat.turn !== (beats[index - 1]?.turn ?? 0)) byId("log").append(element("h2", "", `Turn ${beat.turn}`));
    const sentences = beat.words.map((parts) =>
      element("p", "", ...parts.map((part) => (typeof part === "string" ? part : named(...part)))),
    );
    const entry = byId("log").appendChild(element("div", "beat", ...sentences));
    entry.addEventListener("click", () => seek(index));
    return entry;
  });
}

const chart = byId("chart");
const plotWidth = () => chart.clientWidth - CHART.left - CHART.right;
const xOf = (index) => CHART.left + (plotWidth() * index) / Math.max(1, lastBeat);
const yOf = (share) => CHART.top + (chart.clientHeight - CHART.top - CHART.bottom) * (1 - share / 100);

function shape(tag, attributes, text = "") {
  const made = chart.appendChild(document.createElementNS(chart.namespaceURI, tag));
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.textContent = text;
}

function drawChart() {
  chart.replaceChildren();
  for (const share of [0, 50, 100]) {
    shape("line", { x1: CHART.left, x2: CHART.left + plotWidth(), y1: yOf(share), y2: yOf(share) });
    shape("text", { x: CHART.left - 6, y: yOf(share) + 4, "text-anchor": "end" }, `${share}%`);
  }
  const [left, width, top, bottom] = [CHART.left, plotWidth(), yOf(100), yOf(0)];
  const xs = beats.map((_, index) => left + (width * index) / Math.max(1, lastBeat));
  const every = [1, 2, 5, 10, 20, 50, 100].find((step) => (beats[lastBeat].turn / step) * 70 <= width) ?? 200;
  beats.forEach((beat, index) => {
    if (beat.turn % every || beat.turn === (beats[index - 1]?.turn ?? 0) || xs[index] > left + width - 20) return;
    shape("line", { x1: xs[index], x2: xs[index], y1: top, y2: bottom + 4 });
    shape("text", { x: xs[index], y: bottom + 16, "text-anchor": "middle" }, `Turn ${beat.turn}`);
  });
  for (const side of sides) {
    const points = beats.map((beat, index) => `${xs[index]},${bottom + ((top - bottom) * beat.hp[side]) / 100}`);
    shape("polyline", { class: `p${side + 1}`, points: points.join(" ") });
  }
  shape("line", { id: "cursor", x1: xOf(now), x2: xOf(now), y1: top - 4, y2: bottom + 4 });
}

function show(index) {
  entries[now].classList.remove("now");
  now = Math.max(0, Math.min(lastBeat, index));
  entries[now].classList.add("now");
  byId("log").scrollTop = entries[now].offsetTop - byId("log").clientHeight * 0.6;
  byId("turn").textContent = beats[now].turn ? `Turn ${beats[now].turn}` : "Start";
  byId("field").replaceChildren(...states[now].field.map((name) => chip(name, name)));
  const shares = story.players.flatMap((player, side) => [" · ", named(player, side), ` ${Math.round(beats[now].hp[side])}%`]);
  byId("legend").replaceChildren("Team HP", ...shares);
  for (const end of ["x1", "x2"]) byId("cursor").setAttribute(end, xOf(now));
  for (const side of sides) drawSide(side);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function togglePlay() {
  if (timer) return pause();
  show(now === lastBeat ? 0 : now + 1);
  byId("play").textContent = "Pause";
  timer = setInterval(() => (now < lastBeat ? show(now + 1) : pause()), BEAT_MS);
}

function seek(index) {
  pause();
  show(index);
}

function nextTurn() {
  const index = beats.findIndex((beat) => beat.turn > beats[now].turn);
  return index < 0 ? lastBeat : index;
}

const previousTurn = () => beats.findIndex((beat) => beat.turn === beats[Math.max(0, now - 1)].turn);

const commands = {
  first: () => seek(0),
  back: () => seek(now - 1),
  play: togglePlay,
  next: () => seek(now + 1),
  last: () => seek(lastBeat),
};
const keys = {
  Home: commands.first,
  ArrowLeft: commands.back,
  " ": commands.play,
  ArrowRight: commands.next,
  End: commands.last,
  ArrowUp: () => seek(previousTurn()),
  ArrowDown: () => seek(nextTurn()),
};

for (const [id, command] of Object.entries(commands)) byId(id).addEventListener("click", command);
document.addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
for (const kind of ["pointerdown", "pointermove"]) {
  chart.addEventListener(kind, (event) => {
    const x = event.clientX - chart.getBoundingClientRect().left - CHART.left;
    if (event.buttons === 1) seek(Math.round((lastBeat * x) / plotWidth()));
  });
}
window.addEventListener("resize", drawChart);

for (const side of sides) {
  byId(side % 2 ? "far" : "near").appendChild(element("section", `side p${side + 1}`)).id = `side${side}`;
}
const billing = story.teams.flatMap((team) => team.flatMap((side, at) => [at ? " & " : " vs. ", named(story.players[side], side)]));
byId("players").append(...billing.slice(1));
byId("format").textContent = story.format;
const entries = writeLog();
drawChart();
show(0);
