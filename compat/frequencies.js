'use strict';
// Plays one step of each position with many seeds, and counts where it ends.
// Input: a JSON list of {log, step, seeds}, the first two being input lines. Output: for each, a list of [result, count].
const fs = require('node:fs');
const {BattleStream} = require('pokemon-showdown');

const STAGES = ['atk', 'def', 'spa', 'spd', 'spe', 'accuracy', 'evasion'];

/** For each Pokémon in team order, all but its HP; then each one's HP. */
function result(battle) {
  const mons = battle.sides.flatMap(side => side.team.map(set => side.pokemon.find(mon => mon.set === set)));
  const states = mons.map(mon => !mon.hp ? [] : [
    mon.position, mon.status, mon.status === 'slp' ? mon.statusState.time : 0, mon.item,
    mon.volatiles.confusion?.time ?? 0, ...STAGES.map(stat => mon.boosts[stat]),
  ]);
  return JSON.stringify([states, mons.map(mon => mon.hp)]);
}

function count({log, step, seeds}) {
  const counts = new Map();
  for (const seed of seeds) {
    const stream = new BattleStream({noCatch: true, keepAlive: true});
    stream.push = () => {};
    for (const line of [...log, `>reseed ${seed}`, ...step]) stream._write(line);
    const key = result(stream.battle);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts];
}

console.log(JSON.stringify(JSON.parse(fs.readFileSync(0, 'utf8')).map(count)));
