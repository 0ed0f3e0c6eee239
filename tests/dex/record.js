'use strict';
// Prints recorded.json: Showdown's answers to the questions that test_lookups.py asks.
const {Battle, Dex} = require('pokemon-showdown');

const STATS = Dex.stats.ids();
const bySpread = values => Object.fromEntries(STATS.map((stat, place) => [stat, values[place]]));
const sample = entries => entries.filter((_, place) => place % 60 === 0);
const identity = entry => ({
  id: entry.id, name: entry.name, in_gen9: !entry.isNonstandard || entry.isNonstandard === 'Unobtainable',
});

const species = ['Alolan Raichu', 'Nidoran♀', 'Nidoran♂', 'Farfetch’d', 'lando-t', 'Mega Charizard X', 'MR. MIME', 'g-slowking',
  'Gastrodon-East', 'Type: Null', 'zard', ...sample(Dex.species.all()).map(entry => entry.name)].map(asked => {
  const entry = Dex.species.get(asked);
  return [asked, {
    ...identity(entry), number: entry.num, base_species: entry.baseSpecies, types: entry.types,
    base_stats: STATS.map(stat => entry.baseStats[stat]), abilities: Object.values(entry.abilities), weight_kg: entry.weightkg,
  }];
});

const move = ['eq', 'u turn', 'WILL-O-WISP', 'King’s Shield', 'Swift', 'hp ice', 'Trick Room',
  ...sample(Dex.moves.all()).map(entry => entry.name)].map(asked => {
  const entry = Dex.moves.get(asked);
  return [asked, {
    ...identity(entry), type: entry.type, category: entry.category, base_power: entry.basePower,
    accuracy: entry.accuracy === true ? null : entry.accuracy, pp: entry.pp, priority: entry.priority,
    target: entry.target, flags: Object.keys(entry.flags).sort(),
  }];
});

const ability = ['mind’s eye', 'As One (Glastrier)', 'WELL BAKED BODY', 'Aerilate'].map(asked => [asked, identity(Dex.abilities.get(asked))]);

const item = ['lefties', 'sitrus', 'Heavy Duty Boots', 'Cherish Ball', 'Venusaurite'].map(asked => {
  const entry = Dex.items.get(asked);
  return [asked, {...identity(entry), is_berry: entry.isBerry, fling_power: entry.fling?.basePower ?? 0}];
});

const effectiveness = ['Gholdengo', 'Charizard', 'Snorlax', 'Whimsicott'].map(name => {
  const {types} = Dex.species.get(name);
  const multiplier = attack => Dex.getImmunity(attack, types) ? 2 ** Dex.getEffectiveness(attack, types) : 0;
  return [name, types, Object.fromEntries(Dex.types.names().map(attack => [attack, multiplier(attack)]))];
});

const stats = [
  ['Dragapult', 50, 'Modest', [4, 0, 0, 252, 0, 252], [31, 31, 31, 31, 31, 31]],
  ['Blissey', 100, 'Bold', [252, 0, 255, 0, 3, 0], [31, 0, 30, 31, 31, 7]],
  ['Shedinja', 73, 'Serious', [85, 85, 85, 85, 85, 85], [31, 31, 31, 31, 31, 31]],
  ['Eternatus-Eternamax', 100, 'Bold', [0, 0, 252, 0, 0, 0], [31, 31, 31, 31, 31, 31]],
  ['Magikarp', 1, 'Timid', [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]],
  ['Mew', 9999, 'Brave', [1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1]],
].map(([name, level, nature, evs, ivs]) => {
  const side = () => ({team: [{species: name, level, nature, evs: bySpread(evs), ivs: bySpread(ivs), moves: ['Splash']}]});
  const battle = new Battle({formatid: level > 100 ? 'gen9customgame' : 'gen9ou', p1: side(), p2: side()});
  return [name, {level, nature, evs, ivs}, STATS.map(stat => battle.p1.pokemon[0].baseStoredStats[stat])];
});

const sections = Object.entries({species, move, ability, item, effectiveness, stats})
  .map(([name, rows]) => `"${name}":[\n${rows.map(row => JSON.stringify(row)).join(',\n')}\n]`);
console.log(`{\n${sections.join(',\n')}\n}`);
