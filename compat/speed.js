'use strict';
// Times Showdown's Battle class, in process and warmed up, on the input logs that arrive as JSON on standard input.
// Prints the fastest pass's seconds, by the wall clock and by the whole process's CPU time, and how each battle ended.
const fs = require('node:fs');
const {Battle} = require('pokemon-showdown');

const WARM_UP = 150;
const PASSES = 3; // a slow moment of the machine would flatter every ratio

function parse(lines) {
  const options = JSON.parse(lines[0].slice('>start '.length));
  const players = lines.filter(line => line.startsWith('>player '));
  for (const line of players) options[line.slice(8, 10)] = JSON.parse(line.slice(11));
  return {options, choices: lines.slice(1 + players.length).map(line => [Number(line[2]) - 1, line.slice(4)])};
}

function play({options, choices}) {
  const battle = new Battle(structuredClone(options));
  for (const [side, choice] of choices) {
    if (battle.sides[side].choose(choice) && battle.allChoicesDone()) battle.commitChoices();
  }
  return `${battle.turn} ${battle.prng.getSeed()}`;
}

const battles = JSON.parse(fs.readFileSync(0, 'utf8')).map(parse);
battles.slice(0, WARM_UP).forEach(play);
let seconds = Infinity, cpuSeconds = Infinity, endings;
for (let pass = 0; pass < PASSES; pass++) {
  const start = performance.now(), cpuStart = process.cpuUsage();
  endings = battles.map(play);
  seconds = Math.min(seconds, (performance.now() - start) / 1000);
  const {user, system} = process.cpuUsage(cpuStart);
  cpuSeconds = Math.min(cpuSeconds, (user + system) / 1e6);
}
console.log(JSON.stringify({seconds, cpuSeconds, endings}));
