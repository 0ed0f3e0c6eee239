'use strict';
// Builds legal teams for any format from its generation's factory and random sets. Released pools depend on every step.
const {createHash} = require('node:crypto');
const {Dex, PRNG, Teams, TeamValidator} = require('pokemon-showdown');

const TEAMS_TO_TAKE_SETS_FROM = 150;
const SPECIES_WANTED = 70; // about as many as a metagame has
const TRIES = 20000;

function sources(format, dex) {
  if (dex.currentMod.startsWith('champions')) return ['gen9championsrandombattle'];
  const random = `gen${dex.gen}randombattle`;
  if (dex.gen < 6) return [random];
  const own = dex.gen === 9 && format.gameType !== 'singles' ? ['gen9randomdoublesbattle'] : [`gen${dex.gen}battlefactory`, random];
  return format.id.includes('nationaldex') ? [...own, 'gen7battlefactory'] : own;
}

/** Random sets have flat EVs. A person would put them where they count. */
function focused(set, dex) {
  if (dex.gen < 3 || set.nature) return set;
  const count = category => set.moves.filter(move => dex.moves.get(move).category === category).length;
  const [attack, unused] = count('Physical') >= count('Special') ? ['atk', 'spa'] : ['spa', 'atk'];
  const {baseStats} = dex.species.get(set.species);
  const wall = baseStats.def >= baseStats.spd ? 'def' : 'spd';
  const [first, second] = count('Status') >= 3 ? [wall, 'hp'] : baseStats.spe >= 70 ? ['spe', attack] : [attack, 'hp'];
  const [most, rest] = dex.currentMod.startsWith('champions') ? [32, 2] : [252, 4];
  const evs = {hp: 0, atk: 0, def: 0, spa: 0, spd: 0, spe: 0, [second === 'hp' ? unused : 'hp']: rest, [first]: most, [second]: most};
  return {...set, evs, nature: dex.natures.all().find(each => each.plus === first && each.minus === unused).name};
}

/** The set on the first stage of its line, with the moves that that stage can have. */
function unevolved(set, dex, isLegal) {
  let species = dex.species.get(set.species);
  while (species.prevo && !dex.species.get(species.prevo).isNonstandard) species = dex.species.get(species.prevo);
  const ability = Object.values(species.abilities).includes(set.ability) ? set.ability : species.abilities[0];
  const young = {...set, name: '', species: species.name, ability, gender: ''};
  return {...young, moves: set.moves.filter(move => isLegal({...young, moves: [move]}))};
}

/** Lists of legal sets, one for each species, for the strongest species that the format allows. */
function legalSets(format, dex, rules, validator, rng) {
  const isLegal = set => !validator.validateSet(Teams.unpack(Teams.pack([set]))[0], {});
  const bySpecies = new Map(), seen = new Set();
  for (const source of sources(format, dex)) {
    for (let count = 0; count < TEAMS_TO_TAKE_SETS_FROM; count++) {
      for (const given of Teams.getGenerator(source, [0, 0, 0, 0].map(() => rng.random(0x10000))).getTeam()) {
        const key = [given.species, given.item, ...[...given.moves].sort()].join();
        if (seen.has(key)) continue;
        seen.add(key);
        const {baseSpecies} = dex.species.get(given.species);
        if (!bySpecies.has(baseSpecies)) bySpecies.set(baseSpecies, {level: 100, sets: []});
        const entry = bySpecies.get(baseSpecies);
        // A random battle gives the strong a low level. A factory's sets are known to be good in some tier.
        entry.level = Math.min(entry.level, source.includes('factory') ? 84 : given.level);
        entry.sets.push({...focused(given, dex), level: rules.adjustLevel ?? rules.defaultLevel, shiny: false});
      }
    }
  }
  const found = [], wanted = SPECIES_WANTED * (rules.has('sametypeclause') ? 4 : 1);
  for (const {sets} of [...bySpecies.values()].sort((a, b) => a.level - b.level)) {
    const fitted = sets.slice(0, 4).map(set => rules.has('littlecup') || rules.maxLevel === 5 ? unevolved(set, dex, isLegal) : set);
    const legal = fitted.filter(set => set.moves.length >= 3 && isLegal(set));
    if (legal.length && found.push(legal) === wanted) break;
  }
  return found;
}

exports.built = function* (id) {
  const format = Dex.formats.get(id), dex = Dex.forFormat(format), rules = Dex.formats.getRuleTable(format);
  const rng = new PRNG(`gen5,${createHash('sha256').update(id).digest('hex').slice(0, 16)}`);
  const validator = TeamValidator.get(id), choices = legalSets(format, dex, rules, validator, rng);
  const size = Math.min(6, rules.maxTeamSize), speciesOf = set => dex.species.get(set.species);
  const clash = (one, other) => speciesOf(one).num === speciesOf(other).num ||
    (one.item && one.item === other.item && rules.has('itemclause')) ||
    ['megaStone', 'zMove'].some(kind => dex.items.get(one.item)[kind] && dex.items.get(other.item)[kind]) ||
    (rules.isRestrictedSpecies(speciesOf(one)) && rules.isRestrictedSpecies(speciesOf(other)));
  for (let tries = 0; tries < TRIES; tries++) {
    const type = rules.has('sametypeclause') && rng.sample(dex.types.names()), team = [];
    rng.shuffle(choices);
    for (const set of choices.map(sets => rng.sample(sets))) {
      const fits = (!type || speciesOf(set).types.includes(type)) && !team.some(other => clash(set, other));
      if (fits && team.length < size) team.push(set);
    }
    if (team.length === size && !validator.validateTeam(Teams.unpack(Teams.pack(team)))) yield team;
  }
  throw new Error(`too few legal teams for ${id}, from ${choices.length} species`);
};
