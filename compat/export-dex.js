'use strict';
// Writes Showdown's facts and figures into the data folder given as the argument. No description text is exported.
const {createHash} = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const {Battle, Dex, toID} = require('pokemon-showdown');
const {Tags} = require('pokemon-showdown/dist/data/tags');
const {FORMATS, PARENTS, allMoves, allSpecies, compact, partsOf, pick} = require('./exporting');

const MOVE_FIELDS = `type category target basePower accuracy pp priority critRatio multihit drain recoil heal damage ohko
  selfSwitch selfdestruct forceSwitch breaksProtect willCrit ignoreImmunity ignoreAbility ignoreEvasion ignoreDefensive
  overrideOffensiveStat overrideOffensivePokemon overrideDefensiveStat multiaccuracy smartTarget tracksTarget sleepUsable
  thawsTarget callsMove hasCrashDamage hasSheerForceBoost struggleRecoil mindBlownRecoil chloroblastRecoil noPPBoosts
  stealsBoosts noDamageVariance stallingMove isZ isMax zMove maxMove gen`;
const SPECIES_FIELDS = `baseSpecies forme types baseStats abilities weighthg gender genderRatio nfe maxHP battleOnly tags
  requiredItems requiredMove isMega isPrimal canGigantamax cannotDynamax unreleasedHidden gen`;
const ITEM_FIELDS = `isBerry isGem isChoice isPokeball ignoreKlutz onPlate onMemory onDrive boosts naturalGift megaStone
  isPrimalOrb itemUser forcedForme zMove zMoveType zMoveFrom gen`;
const CONDITION_NAMES = ['status', 'volatileStatus', 'sideCondition', 'slotCondition', 'weather', 'terrain', 'pseudoWeather'];
const EVENT_RULES = ['sleepclausemod', 'freezeclausemod', 'inversemod', 'guaranteedsecondarymod'];
// Conditions that Showdown's code names but no table defines, and the rules that listen to events.
const OTHER_CONDITIONS = ['recoil', 'drain', 'sparklingaria', ...EVENT_RULES];

const isOrdering = (key, value) => /^on.+(Priority|Order)$/.test(key) && typeof value === 'number' &&
  key !== 'onFractionalPriority';

/** Every callback of an effect, by the event that it answers. */
function callbacks(effect) {
  const found = {};
  for (const [key, value] of Object.entries(effect)) {
    if (['onPlate', 'onMemory', 'onDrive', 'onBegin'].includes(key) || isOrdering(key, value)) continue;
    if (/^on[A-Z]/.test(key)) found[key.slice(2)] = value;
    else if (key.endsWith('Callback')) found[key[0].toUpperCase() + key.slice(1)] = value;
  }
  found.SecondaryHit = effect.secondaries?.map(each => each.onHit ?? each.self?.onHit).find(Boolean);
  found.SelfHit = effect.self?.onHit;
  found.Flung = effect.fling?.effect;
  return Object.entries(found).filter(([, value]) => value !== undefined);
}

const COMPARISONS = {
  '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b,
  '===': (a, b) => a === b, '!==': (a, b) => a !== b,
};

/** Equal for two callbacks that do the same. A test of the generation counts as its answer. */
function fingerprint(callback, gen) {
  const settled = String(callback).replace(
    /this\.(?:battle\.)?gen (<=?|>=?|[=!]==) (\d)/g, (_, sign, number) => COMPARISONS[sign](gen, Number(number)));
  return createHash('sha256').update(settled.replace(/\s+/g, '')).digest('hex').slice(0, 8);
}

/** The events that an effect answers, and where it stands among their other listeners. */
function hooks(effect, dex) {
  const ordering = {};
  for (const [key, value] of Object.entries(effect).filter(pair => isOrdering(...pair))) {
    const [, event, kind] = key.match(/^on(.+?)(SubOrder|Order|Priority)$/);
    (ordering[event] ??= {})[kind[0].toLowerCase() + kind.slice(1)] = value;
  }
  const hashes = callbacks(effect).map(([event, callback]) => [event, fingerprint(callback, dex.gen)]);
  return {events: Object.fromEntries(hashes.sort()), ordering};
}

/** What a hit does besides damage. */
function impact(part) {
  if (!part) return undefined;
  const conditions = Object.fromEntries(CONDITION_NAMES.map(key => [key, toID(part[key])]));
  return compact({chance: part.chance, boosts: part.boosts, ...conditions, self: impact(part.self), scripted: !!part.onHit});
}

const common = entry => ({name: entry.name, num: entry.num, nonstandard: entry.isNonstandard});

function species(dex) {
  return allSpecies(dex).map(entry => [entry.id, {...common(entry), ...pick(entry, SPECIES_FIELDS)}]);
}

function moves(dex) {
  return allMoves(dex).map(move => [move.id, {
    ...common(move), ...pick(move, MOVE_FIELDS), flags: Object.keys(move.flags).sort(), ...impact(move),
    scripted: false, secondaries: move.secondaries?.map(impact), selfBoost: move.selfBoost?.boosts, ...hooks(move, dex),
  }]);
}

function abilities(dex) {
  return dex.abilities.all().map(ability => [ability.id, {
    ...common(ability), flags: Object.keys(ability.flags).sort(), ...pick(ability, 'suppressWeather gen'),
    ...hooks(ability, dex),
  }]);
}

function items(dex) {
  return dex.items.all().map(item => [item.id, {
    ...common(item), ...pick(item, ITEM_FIELDS), inedible: item.onEat === false, flingable: !!item.fling,
    flingPower: item.fling?.basePower, flingCondition: item.fling?.status ?? item.fling?.volatileStatus, ...hooks(item, dex),
  }]);
}

function conditions(dex) {
  const owners = [...dex.moves.all(), ...dex.abilities.all(), ...dex.items.all()].filter(owner => owner.condition);
  const ids = [...Object.keys(dex.data.Conditions), ...owners.map(owner => owner.id), ...OTHER_CONDITIONS];
  return ids.map(id => dex.conditions.getByID(id)).map(condition => [condition.id, {
    ...pick(condition, 'name effectType duration noCopy affectsFainted'), ...hooks(condition, dex),
  }]);
}

function types(dex) {
  const multipliers = [1, 2, 0.5, 0];
  return dex.types.all().map(type => [type.id, {
    name: type.name, nonstandard: type.isNonstandard,
    takes: Object.fromEntries(dex.types.all().map(({name}) => [name, multipliers[type.damageTaken[name] ?? 0]])),
    immuneTo: Object.keys(type.damageTaken).filter(key => key === toID(key)),
  }]);
}

/** The titles of the rules that a battle announces, read off a real one. */
function announcedRules(format) {
  const team = Array.from({length: 6}, () => ({species: 'Ditto', moves: ['Transform']}));
  const players = ['p1', 'p2', 'p3', 'p4'].slice(0, format.playerCount).map(id => [id, {team: structuredClone(team)}]);
  const battle = new Battle({formatid: format.id, seed: [1, 2, 3, 4], ...Object.fromEntries(players)});
  return battle.log.filter(line => line.startsWith('|rule|')).map(line => line.slice(6).split(':')[0]);
}

/** What a format or rule is made of. Of its bans, only those that can change a battle are kept. */
function ruleset(format, dex) {
  return partsOf(format, dex).filter(rule => typeof rule === 'string' && /^[^-+*]|^.(tag:|ability:|nonexistent)|rayquaza/.test(rule));
}

/** The rules that any of the formats has, and a few more that players may add. */
function rules(dex) {
  const tables = FORMATS.map(id => Dex.formats.getRuleTable(Dex.formats.get(id)));
  const ids = new Set([...tables.flatMap(table => [...table.keys()]), ...EVENT_RULES, 'minlevel']);
  const found = [];
  for (const id of ids) {
    const rule = dex.formats.get(id);
    if (!/^\w/.test(id) || FORMATS.includes(id) || !rule.exists) continue;
    const parts = ruleset(rule, dex);
    for (const part of parts) ids.add(part.replace(/^!+|=.*/g, ''));
    let announces;
    const add = (_, text) => announces = text.split(':')[0];
    rule.onBegin?.call({add, gen: dex.gen, sides: [], getAllPokemon: () => [], ruleTable: tables[0]});
    found.push([id, {name: rule.name, ruleset: parts, hasValue: !!rule.hasValue, excludes: rule.mutuallyExclusiveWith, announces}]);
  }
  return found;
}

/** What a ban may name besides single things. A ban on Mega Rayquaza alone stops it from evolving. */
function tags(dex) {
  const fits = (tag, id) => !!(tag.speciesFilter ?? tag.genericFilter)?.(dex.species.get(id));
  return Object.entries(Tags).filter(([id]) => dex.formats.validTag(id)).map(([id, tag]) => [id, {
    name: tag.name, covers: ['rayquaza', 'rayquazamega'].filter(species => fits(tag, species)),
  }]);
}

function formats() {
  return FORMATS.map(id => Dex.formats.get(id)).map(format => {
    const table = Dex.formats.getRuleTable(format);
    const keys = [...table.keys()];
    return [format.id, {
      ...pick(format, 'name mod gameType debug'), gen: Dex.forFormat(format).gen, randomTeams: !!format.team,
      ...pick(table, 'pickedTeamSize maxTeamSize maxMoveCount minLevel maxLevel adjustLevel adjustLevelDown'), unboundedNumbers: !!format.battle?.trunc,
      rules: keys.filter(key => !'+-*!'.includes(key[0])), announced: announcedRules(format),
      ruleset: ruleset(format, Dex.forFormat(format)), allowsPast: table.has('+tag:past') || table.has('+tag:future'),
      bannedAbilities: keys.filter(key => key.startsWith('-ability:')).map(key => key.slice(9)),
    }];
  });
}

/** One entry a line, sorted, so that a new export shows as a small diff. */
function write(file, table) {
  const lines = [...table.keys()].sort().map(id => `"${id}":${JSON.stringify(table.get(id))}`);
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

const compacted = entries => new Map(entries.map(([id, entry]) => [id, compact(entry)]));

/** The fields that differ from the parent's. Null stands for a field, or an entry, that is gone. */
function differences(table, parent) {
  const changed = new Map([...parent.keys()].filter(id => !table.has(id)).map(id => [id, null]));
  for (const [id, entry] of table) {
    const old = parent.get(id) ?? {};
    const keys = Object.keys({...old, ...entry}).filter(key => JSON.stringify(entry[key]) !== JSON.stringify(old[key]));
    if (keys.length) changed.set(id, Object.fromEntries(keys.map(key => [key, entry[key] ?? null])));
  }
  return changed;
}

function main(folder) {
  const exported = {};
  for (const [mod, parent] of Object.entries(PARENTS)) {
    const dex = Dex.mod(mod);
    const numbered = Object.fromEntries([species, moves, abilities, items, conditions].map(get => [get.name, get(dex)]));
    appendIds(path.join(folder, 'ids.json'), numbered);
    exported[mod] = {};
    for (const [name, entries] of Object.entries({...numbered, types: types(dex), rules: rules(dex), tags: tags(dex)})) {
      const table = exported[mod][name] = compacted(entries);
      write(path.join(folder, mod, `${name}.json`), parent ? differences(table, exported[parent][name]) : table);
    }
  }
  const natures = Dex.natures.all().map(nature => [nature.id, pick(nature, 'name plus minus')]);
  const aliases = Object.entries(require('pokemon-showdown/dist/data/aliases').Aliases);
  write(path.join(folder, 'gen9', 'natures.json'), compacted(natures));
  write(path.join(folder, 'mods.json'), compacted(Object.entries(PARENTS).map(([mod, parent]) => [mod, {parent}])));
  write(path.join(folder, 'formats.json'), compacted(formats()));
  write(path.join(folder, 'aliases.json'), compacted(aliases.map(([alias, name]) => [alias, {name}])));
}

main(process.argv[2]);
