'use strict';
// Prints, as JSON, the facts that only the team validator needs. A generation holds the entries that differ from its
// parent's. Where Showdown keeps a fact in code and not in a table, the fact is found by trying sets on that code.
const {Dex, TeamValidator, toID} = require('pokemon-showdown');
const {Tags} = require('pokemon-showdown/dist/data/tags');
const {PokemonSources} = require('pokemon-showdown/dist/sim/team-validator');
const {FORMATS, PARENTS, allMoves, allSpecies, compact, partsOf, pick} = require('./exporting');

// Rules that refuse a species, move or item whatever else the set has. Some refuse more along with a second rule.
const REFUSING_RULES = `ohkoclause sleepmovesclause gemsclause littlecup notfullyevolved hackmonsformelegality natdexmod
  natdexmod+obtainable gen9championsnatdexdraft+natdexmod+obtainable`.split(/\s+/);
const ONLY_IN = {hackmonsformelegality: 'gen9', gen9championsnatdexdraft: 'champions'};
// Rules that refuse a set with something from each of some groups. Here is one move of each group.
const GROUPED_RULES = {
  accuracytrapclause: ['Mean Look', 'Sand Attack'],
  batonpassclause: ['Baton Pass', 'Agility', 'Swords Dance'],
  batonpassstatclause: ['Baton Pass', 'Agility'],
  batonpassstattrapclause: ['Baton Pass', 'Agility'],
  batonpasstrapclause: ['Baton Pass', 'Mean Look'],
  oneboostpasserclause: ['Baton Pass', 'Agility', 'Swords Dance'],
  speedpassclause: ['Baton Pass', 'Agility'],
};
const SPECIES_FIELDS = 'evoLevel evoRegion canHatch requiredAbility requiredTeraType maleOnlyHidden gmaxUnreleased';
const EVENT_FIELDS = 'generation level gender nature shiny isHidden ivs perfectIVs abilities japan emeraldEventEgg';

const spread = value => TeamValidator.fillStats(null, value);
const LEVELS = Array.from({length: 100}, (_, n) => n + 1), ODD_IVS = LEVELS.filter(n => n % 2 && n < 32);

/** A test of whether the first of the rules refuses a set, when only those rules are in force. */
function refusalBy(dex, rules) {
  const rule = dex.formats.get(rules[0]), context = {dex, gen: dex.gen, toID, ruleTable: new Set(rules)};
  const checkSet = rule.onValidateSet ?? rule.onChangeSet;
  return ({species, item = '', ability = '', moves = []}) => {
    const set = {name: '', species, item, ability, moves}, has = moves.includes('Baton Pass') ? {'move:batonpass': true} : {};
    return !!(rule.onValidateTeam?.call(context, [set]) ?? checkSet?.call(context, set, rule, has))?.length;
  };
}

/** Finds the rules that refuse all of some sets. `sets` makes them, given a species that the rule takes. */
function refusingRules(dex, mod) {
  const rules = REFUSING_RULES.filter(name => (ONLY_IN[name.split('+')[0]] ?? mod) === mod).map(name => {
    const refuses = refusalBy(dex, name.split('+'));
    return {name, refuses, taken: ['Pikachu', 'Bulbasaur'].find(species => !refuses({species}))};
  });
  return sets => rules.filter(({refuses, taken}) => taken && sets(taken).every(refuses)).map(rule => rule.name);
}

const tagsOf = (thing, filter) => Object.keys(Tags).filter(id => (Tags[id][filter] ?? Tags[id].genericFilter)?.(thing));

/** The lowest level and IV of one from Pokémon GO: first if it is not shiny, then if it is. Null if there is none. */
function fromGo(validator, species) {
  const fits = (shiny, level, iv) =>
    validator.validatePokemonGo(species, {shiny, level, ivs: spread(iv)}, new PokemonSources())?.length === 0;
  const limits = [false, true].map(shiny => !fits(shiny, 100, 31) ? null : [
    LEVELS.find(level => fits(shiny, level, 31)), ODD_IVS.find(iv => fits(shiny, 100, iv)),
  ]);
  return limits.some(Boolean) && limits;
}

function hasPerfectIvs(validator, species) {
  const set = {species: species.name, shiny: true, level: 100, moves: [], ivs: spread(0), evs: spread(1)};
  return validator.validateStats(set, species, new PokemonSources(9, 9), null).some(text => text.includes('perfect IVs'));
}

/** Those of its whole line, since a baby has none and Nidoqueen cannot breed. */
function eggGroups(dex, species) {
  const line = [species, ...species.evos.map(name => dex.species.get(name))];
  for (let each = species; each.prevo;) line.push(each = dex.species.get(each.prevo));
  return [...new Set(line.flatMap(each => each.eggGroups))].filter(group => group !== 'Undiscovered');
}

function species(dex, validator, refusedBy) {
  return allSpecies(dex).map(entry => {
    const stages = dex.species.getFullLearnset(entry.id).map(learnset => learnset.species);
    const met = (dex.species.getLearnsetData(entry.id).encounters ?? []).filter(each => each.generation === 1 && each.level);
    const equipped = {item: entry.requiredItem ?? '', moves: entry.requiredMove ? [entry.requiredMove] : [], ability: entry.abilities[0]};
    return [entry.id, {
      ...pick(entry, SPECIES_FIELDS), prevo: toID(entry.prevo), hasMother: !!entry.mother,
      hasFormes: !!(entry.otherFormes ?? entry.cosmeticFormes), eggGroups: eggGroups(dex, entry),
      learnsFrom: stages.filter(stage => !dex.species.eggMovesOnly(stage, entry)).map(stage => stage.id),
      eggMovesFrom: dex.gen >= 9 && stages.filter(stage => dex.species.eggMovesOnly(stage, entry)).map(stage => stage.id),
      onlyFromEventsOf: validator.getEventOnlyData(entry)?.species.id,
      lowestWildLevel: dex.gen === 1 && met.length && Math.min(...met.map(each => each.level)),
      hasPerfectIvs: dex.gen >= 6 && hasPerfectIvs(validator, entry), fromGo: dex.gen >= 8 && fromGo(validator, entry),
      banTags: tagsOf(entry, 'speciesFilter'), refusedBy: refusedBy(() => [{}, equipped].map(rest => ({species: entry.name, ...rest}))),
    }];
  });
}

/** Ways to learn a move, as a generation and a letter: M at any time, L from a level, and Showdown's E, S, D, V and R. */
function ways(id, move, sources) {
  const all = [...sources];
  if (sources.some(source => /^9[^S]/.test(source))) { // HOME then recalls what the side games of Gen 8 taught
    const games = ['nincada', 'spinda'].includes(id) ? ['gen8legends'] : ['gen8legends', 'gen8bdsp'];
    const taught = games.flatMap(game => Dex.mod(game).data.Learnsets[id]?.learnset?.[move] ?? []);
    all.push(...taught.filter(source => source[1] !== 'S').map(source => source[1] === 'L' ? `9${source.slice(1)}` : '9M'));
  }
  const level = source => source[1] === 'L' && source[0] !== '7' ? Number(source.slice(2)) : 1;
  const taught = all.filter(source => 'LMT'.includes(source[1]));
  const earliest = [...new Set(taught.map(source => source[0]))].map(gen => {
    const lowest = Math.min(...taught.filter(source => source[0] === gen).map(level));
    return lowest > 1 ? `${gen}L${lowest}` : `${gen}M`;
  });
  return [...earliest, ...all.filter(source => 'ESDVR'.includes(source[1]))].join();
}

const learnsetsSeen = new Map(); // most generations share them
function learnsets(dex) {
  return Object.entries(dex.data.Learnsets).map(([id, data]) => {
    if (!learnsetsSeen.has(data)) {
      const moves = Object.entries(data.learnset ?? {}).map(([move, sources]) => `${move}:${ways(id, move, sources)}`);
      learnsetsSeen.set(data, {moves: moves.join(' '), events: data.eventData?.map(event => compact(pick(event, EVENT_FIELDS)))});
    }
    return [id, learnsetsSeen.get(data)];
  });
}

const ruleTable = id => Dex.formats.getRuleTable(Dex.formats.get(id));

/** Every part of each format and rule. A ban on a combination has no limit if it is lifted. */
function rulesets(dex) {
  const ids = new Set([...FORMATS, ...FORMATS.flatMap(id => [...ruleTable(id).keys()]).filter(id => /^\w/.test(id))]);
  const found = [];
  for (const id of ids) {
    const rule = dex.formats.get(id);
    if (!rule.exists) continue;
    const parts = partsOf(rule, FORMATS.includes(id) ? Dex.forFormat(rule) : dex);
    for (const part of parts) if (typeof part === 'string' && /^[\w!]/.test(part)) ids.add(part.replace(/^!+|=.*/g, ''));
    found.push([id, {parts: parts.map(part => typeof part === 'string' ? part : {
      wholeTeam: part[0] === 'complexTeamBan', limit: part[3] === Infinity ? null : part[3], things: part[4],
    })}]);
  }
  return found;
}

function groups(dex, rule, examples) {
  const refuses = refusalBy(dex, [rule]);
  const things = [['move', allMoves(dex)], ['item', dex.items.all()], ['ability', dex.abilities.all()]];
  return examples.map(example => things.flatMap(([kind, all]) => all.filter(thing => {
    const moves = examples.filter(other => other !== example);
    const fields = kind === 'move' ? {moves: [...moves, thing.name]} : {moves, [kind]: thing.name};
    return refuses({species: 'Mew', ...fields});
  }).map(thing => `${kind}:${thing.id}`)));
}

function main() {
  const whole = {}, mods = {};
  for (const [mod, parent] of Object.entries(PARENTS)) {
    const dex = Dex.mod(mod), refusedBy = refusingRules(dex, mod);
    const validator = TeamValidator.get(FORMATS.find(id => Dex.formats.get(id).mod === mod && ruleTable(id).has('obtainablemisc')));
    const simple = (all, filter, fields) => all.map(thing => [thing.id, {
      banTags: tagsOf(thing, filter), refusedBy: fields && refusedBy(species => [{species, ...fields(thing.name)}]),
    }]);
    const tables = {
      species: species(dex, validator, refusedBy), learnsets: learnsets(dex), rulesets: rulesets(dex),
      moves: simple(allMoves(dex), 'moveFilter', name => ({moves: [name]})),
      items: simple(dex.items.all(), 'genericFilter', item => ({item})), abilities: simple(dex.abilities.all(), 'genericFilter'),
    };
    whole[mod] = {}, mods[mod] = {};
    for (const [name, entries] of Object.entries(tables)) {
      const texts = whole[mod][name] = new Map(entries.map(([id, entry]) => [id, JSON.stringify(compact(entry))]));
      const changed = [...texts].filter(([id, text]) => text !== (parent ? whole[parent][name].get(id) ?? '{}' : '{}'));
      mods[mod][name] = Object.fromEntries(changed.map(([id, text]) => [id, JSON.parse(text)]));
    }
  }
  const grouped = Object.entries(GROUPED_RULES).map(([rule, examples]) => [rule, groups(Dex.mod('gen6'), rule, examples)]);
  console.log(JSON.stringify({mods, groups: Object.fromEntries(grouped)}));
}

main();
