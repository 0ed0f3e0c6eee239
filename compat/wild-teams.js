'use strict';
// Teams that mix everything a generation has, legal together or not.
const {createHash} = require('node:crypto');
const {Dex, PRNG, Teams} = require('pokemon-showdown');

const TEAM_SIZE = 6;
const MOVE_SLOTS = 4;

function wildSet(dex, standard, maxLevel, rng) {
  const species = rng.sample(standard.species), moves = new Set();
  while (moves.size < MOVE_SLOTS) moves.add(rng.sample(standard.moves).name);
  const spread = highest => Object.fromEntries(Dex.stats.ids().map(stat => [stat, rng.random(highest + 1)]));
  return {
    species: species.name,
    moves: [...moves],
    ability: rng.randomChance(2, 3) ? rng.sample(Object.values(species.abilities)) : rng.sample(standard.abilities).name,
    item: species.requiredItems?.[0] ?? rng.sample(standard.items).name,
    gender: rng.sample([species.gender || 'M', species.gender || 'F', '']), // an unstated one is drawn at set-up
    nature: rng.sample(dex.natures.all()).name,
    level: Math.min(maxLevel, rng.random(70, 101)),
    evs: spread(84),
    ivs: spread(31),
    teraType: rng.sample(dex.types.names()),
  };
}

/** Packed teams. The seed is any text. */
exports.wildTeams = (format, seed, count) => {
  const dex = Dex.forFormat(format), {maxLevel} = Dex.formats.getRuleTable(Dex.formats.get(format));
  const isStandard = entry => !entry.isNonstandard && !entry.battleOnly && entry.id !== 'struggle';
  const standard = Object.fromEntries(
    ['species', 'moves', 'abilities', 'items'].map(table => [table, dex[table].all().filter(isStandard)])
  );
  const rng = new PRNG(`gen5,${createHash('sha256').update(seed).digest('hex').slice(0, 16)}`);
  return Array.from({length: count}, () => {
    const team = new Map();
    while (team.size < TEAM_SIZE) {
      const set = wildSet(dex, standard, maxLevel, rng);
      team.set(dex.species.get(set.species).baseSpecies, set);
    }
    return Teams.pack([...team.values()]);
  });
};
