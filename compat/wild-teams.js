'use strict';
// Teams that mix everything a generation has, legal together or not.
const {createHash} = require('node:crypto');
const {Dex, PRNG, Teams} = require('pokemon-showdown');

const TEAM_SIZE = 6;
const MOVE_SLOTS = 4;

function wildSet(dex, standard, maxLevel, rng) {
  // Chance alone would seldom give a Mega Stone, an orb or a Z-Crystal to a Pokémon that can use it.
  const key = standard.keyItems.length && rng.randomChance(1, 4) ? rng.sample(standard.keyItems) : null;
  const species = key?.itemUser ? holderOf(dex, key) : rng.sample(standard.species), moves = new Set();
  if (key?.zMove) moves.add(key.zMoveFrom ?? rng.sample(standard.moves.filter(move => move.type === key.zMoveType)).name);
  while (moves.size < MOVE_SLOTS) moves.add(rng.sample(standard.moves).name);
  const spread = highest => Object.fromEntries(Dex.stats.ids().map(stat => [stat, rng.random(highest + 1)]));
  const set = {
    species: species.name,
    moves: [...moves],
    ability: rng.randomChance(2, 3) ? rng.sample(Object.values(species.abilities)) : rng.sample(standard.abilities).name,
    item: key?.name ?? species.requiredItems?.[0] ?? rng.sample(standard.items).name,
    gender: rng.sample([species.gender || 'M', species.gender || 'F', '']), // an unstated one is drawn at set-up
    nature: rng.sample(dex.natures.all()).name,
    level: Math.min(maxLevel, rng.random(70, 101)),
    evs: spread(dex.currentMod.startsWith('champions') ? 11 : 84),
    ivs: spread(31),
    teraType: rng.sample(dex.types.names()),
  };
  if (standard.moves.some(move => move.id === 'return')) set.happiness = rng.random(256);
  if (dex.gen === 8) Object.assign(set, {gigantamax: rng.randomChance(1, 2), dynamaxLevel: Math.min(10, rng.random(20))});
  if (dex.gen < 9) delete set.teraType;
  if (dex.gen < 3) Object.assign(set, {ability: 'No Ability', nature: ''});
  if (dex.gen < 2) Object.assign(set, {item: '', gender: ''});
  return set;
}

function holderOf(dex, item) {
  const user = dex.species.get(item.itemUser[0]);
  return dex.species.get([user.battleOnly ?? user.name].flat()[0]);
}

/** Packed teams. The seed is any text. */
exports.wildTeams = (format, seed, count) => {
  const dex = Dex.forFormat(format), rules = Dex.formats.getRuleTable(Dex.formats.get(format));
  const exists = entry => !entry.isNonstandard || (entry.isNonstandard === 'Past' && rules.has('natdexmod'));
  const isStandard = entry => exists(entry) && !entry.battleOnly && !entry.isZ && !entry.isMax && entry.id !== 'struggle';
  const standard = Object.fromEntries(
    ['species', 'moves', 'abilities', 'items'].map(table => [table, dex[table].all().filter(isStandard)])
  );
  const isKey = item => item.megaStone || item.zMove || item.isPrimalOrb;
  standard.keyItems = standard.items.filter(item => isKey(item) && (!item.itemUser || exists(holderOf(dex, item))));
  const rng = new PRNG(`gen5,${createHash('sha256').update(seed).digest('hex').slice(0, 16)}`);
  return Array.from({length: count}, () => {
    const team = new Map();
    while (team.size < Math.min(TEAM_SIZE, rules.maxTeamSize)) {
      const set = wildSet(dex, standard, rules.maxLevel, rng);
      team.set(dex.species.get(set.species).baseSpecies, set);
    }
    return Teams.pack([...team.values()]);
  });
};
