'use strict';
// Writes Showdown's facts and figures into the data folder given as the argument. No description text is exported.
const fs = require('node:fs');
const path = require('node:path');
const {Battle, Dex, toID} = require('pokemon-showdown');

const FORMATS = `gen9randombattle gen9ou gen9ubers gen9uu gen9ru gen9nu gen9pu gen9zu gen9lc gen9monotype gen9nfe
  gen9ubersuu gen9lcuu gen9anythinggoes gen9customgame gen9bssregi gen9randomdoublesbattle gen9doublesou gen9doublescustomgame
  gen9vgc2024regg gen9vgc2025regi`.split(/\s+/);

const MOVE_FIELDS = `type category target basePower accuracy pp priority critRatio multihit drain recoil heal damage ohko
  selfSwitch selfdestruct forceSwitch breaksProtect willCrit ignoreImmunity ignoreAbility ignoreEvasion ignoreDefensive
  overrideOffensiveStat overrideOffensivePokemon overrideDefensiveStat multiaccuracy smartTarget tracksTarget sleepUsable
  thawsTarget callsMove hasCrashDamage hasSheerForceBoost struggleRecoil mindBlownRecoil chloroblastRecoil noPPBoosts`;
const SPECIES_FIELDS = `baseSpecies forme types baseStats abilities weighthg gender genderRatio nfe maxHP battleOnly tags
  requiredItems`;
const ITEM_FIELDS = 'isBerry isGem isChoice isPokeball ignoreKlutz onPlate boosts';
const CONDITION_NAMES = ['status', 'volatileStatus', 'sideCondition', 'slotCondition', 'weather', 'terrain', 'pseudoWeather'];
// Conditions that Showdown's code names but no table defines, and the rules that listen to events.
const OTHER_CONDITIONS = ['recoil', 'drain', 'sparklingaria', 'sleepclausemod'];

const isEmpty = value => !value || (typeof value === 'object' && !Object.keys(value).length);
const compact = entry => Object.fromEntries(Object.entries(entry).filter(([, value]) => !isEmpty(value)));
const pick = (entry, fields) => Object.fromEntries(fields.split(/\s+/).map(field => [field, entry[field]]));
const isOrdering = (key, value) => /^on.+(Priority|Order)$/.test(key) && typeof value === 'number' &&
  key !== 'onFractionalPriority';

/** The events that an effect answers, and where it stands among their other listeners. */
function hooks(effect) {
  const events = [];
  const ordering = {};
  for (const [key, value] of Object.entries(effect)) {
    if (value === undefined || ['onPlate', 'onMemory', 'onDrive', 'onBegin'].includes(key)) continue;
    if (isOrdering(key, value)) {
      const [, event, kind] = key.match(/^on(.+?)(SubOrder|Order|Priority)$/);
      (ordering[event] ??= {})[kind[0].toLowerCase() + kind.slice(1)] = value;
    } else if (/^on[A-Z]/.test(key)) {
      events.push(key.slice(2));
    } else if (key.endsWith('Callback')) {
      events.push(key[0].toUpperCase() + key.slice(1));
    }
  }
  if (effect.secondaries?.some(secondary => secondary.onHit)) events.push('SecondaryHit');
  if (effect.self?.onHit) events.push('SelfHit');
  if (effect.fling?.effect) events.push('Flung');
  return {events: events.sort(), ordering};
}

/** What a hit does besides damage. */
function impact(part) {
  if (!part) return undefined;
  const conditions = Object.fromEntries(CONDITION_NAMES.map(key => [key, toID(part[key])]));
  return compact({chance: part.chance, boosts: part.boosts, ...conditions, self: impact(part.self), scripted: !!part.onHit});
}

const common = entry => ({name: entry.name, num: entry.num, nonstandard: entry.isNonstandard});

function species(dex) {
  const cosmetic = dex.species.all().flatMap(entry => entry.cosmeticFormes ?? []).map(name => dex.species.get(name));
  return [...dex.species.all(), ...cosmetic].map(entry => [entry.id, {...common(entry), ...pick(entry, SPECIES_FIELDS)}]);
}

function moves(dex) {
  return dex.moves.all().filter(move => move.id !== 'hiddenpower' || move.name === 'Hidden Power').map(move => [move.id, {
    ...common(move), ...pick(move, MOVE_FIELDS), flags: Object.keys(move.flags).sort(), ...impact(move),
    scripted: false, secondaries: move.secondaries?.map(impact), selfBoost: move.selfBoost?.boosts, ...hooks(move),
  }]);
}

function abilities(dex) {
  return dex.abilities.all().map(ability => [ability.id, {
    ...common(ability), flags: Object.keys(ability.flags).sort(), suppressWeather: ability.suppressWeather, ...hooks(ability),
  }]);
}

function items(dex) {
  return dex.items.all().map(item => [item.id, {
    ...common(item), ...pick(item, ITEM_FIELDS), inedible: item.onEat === false, flingable: !!item.fling,
    flingPower: item.fling?.basePower, flingCondition: item.fling?.status ?? item.fling?.volatileStatus, ...hooks(item),
  }]);
}

function conditions(dex) {
  const owners = [...dex.moves.all(), ...dex.abilities.all(), ...dex.items.all()].filter(owner => owner.condition);
  const ids = [...Object.keys(dex.data.Conditions), ...owners.map(owner => owner.id), ...OTHER_CONDITIONS];
  return ids.map(id => dex.conditions.getByID(id)).map(condition => [condition.id, {
    ...pick(condition, 'name effectType duration noCopy affectsFainted'), ...hooks(condition),
  }]);
}

function types(dex) {
  const multipliers = [1, 2, 0.5, 0];
  return dex.types.all().filter(type => !type.isNonstandard).map(type => [type.id, {
    name: type.name,
    takes: Object.fromEntries(dex.types.names().map(attack => [attack, multipliers[type.damageTaken[attack]]])),
    immuneTo: Object.keys(type.damageTaken).filter(key => key === toID(key)),
  }]);
}

/** The titles of the rules that a battle announces, read off a real one. */
function announcedRules(format) {
  const team = Array.from({length: 6}, () => ({species: 'Ditto', moves: ['Transform']}));
  const battle = new Battle({formatid: format.id, seed: [1, 2, 3, 4], p1: {team}, p2: {team: structuredClone(team)}});
  return battle.log.filter(line => line.startsWith('|rule|')).map(line => line.slice(6).split(':')[0]);
}

function formats() {
  return FORMATS.map(id => Dex.formats.get(id)).map(format => {
    const table = Dex.formats.getRuleTable(format);
    const keys = [...table.keys()];
    return [format.id, {
      ...pick(format, 'name gameType debug'), gen: Dex.forFormat(format).gen, randomTeams: !!format.team,
      ...pick(table, 'pickedTeamSize adjustLevel maxLevel'), unboundedNumbers: !!format.battle?.trunc,
      rules: keys.filter(key => !'+-*!'.includes(key[0])), announced: announcedRules(format),
      bannedAbilities: keys.filter(key => key.startsWith('-ability:')).map(key => key.slice(9)),
    }];
  });
}

/** One entry a line, sorted, so that a new export shows as a small diff. */
function write(file, entries) {
  const table = new Map(entries);
  const lines = [...table.keys()].sort().map(id => `"${id}":${JSON.stringify(compact(table.get(id)))}`);
  fs.mkdirSync(path.dirname(file), {recursive: true});
  fs.writeFileSync(file, `{\n${lines.join(',\n')}\n}\n`);
}

/** Trained policies depend on these numbers, so a name keeps its place for good and new names go at the end. */
function appendIds(file, tables) {
  const ids = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  for (const [kind, entries] of Object.entries(tables)) {
    const place = ([, entry]) => entry.num > 0 ? entry.num : 1e6 - entry.num;
    const sorted = [...entries].sort((a, b) => place(a) - place(b) || (a[0] < b[0] ? -1 : 1));
    ids[kind] = [...new Set([...ids[kind] ?? [], ...sorted.map(([id]) => id)])];
  }
  fs.writeFileSync(file, JSON.stringify(ids, null, 0).replace(/([[,])"/g, '$1\n"') + '\n');
}

function main(folder) {
  const dex = Dex.forGen(9);
  const numbered = {species: species(dex), moves: moves(dex), abilities: abilities(dex), items: items(dex)};
  const natures = dex.natures.all().map(nature => [nature.id, pick(nature, 'name plus minus')]);
  const tables = {...numbered, conditions: conditions(dex), types: types(dex), natures};
  for (const [name, entries] of Object.entries(tables)) write(path.join(folder, 'gen9', `${name}.json`), entries);
  write(path.join(folder, 'formats.json'), formats());
  const aliases = Object.entries(require('pokemon-showdown/dist/data/aliases').Aliases);
  write(path.join(folder, 'aliases.json'), aliases.map(([alias, name]) => [alias, {name}]));
  appendIds(path.join(folder, 'ids.json'), numbered);
}

main(process.argv[2]);
