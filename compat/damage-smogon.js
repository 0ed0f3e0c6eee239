'use strict';
// Puts the match-ups of damage.js to @smogon/calc. Each line of input is a JSON list of them. The line that comes back has
// each one's 16 totals, or null where it throws; or, given a number of seconds, [queries, CPU seconds] of each timed run.
const readline = require('node:readline');
const {Field, Generations, Move, Pokemon, calculate, toID} = require('@smogon/calc');

const GEN = Generations.get(9);
const ROLLS = 16;
const TIMED_RUNS = 5;
const STATS = ['hp', 'atk', 'def', 'spa', 'spd', 'spe'];
const WEATHERS = {
  sunnyday: 'Sun', raindance: 'Rain', sandstorm: 'Sand', snowscape: 'Snow',
  desolateland: 'Harsh Sunshine', primordialsea: 'Heavy Rain', deltastream: 'Strong Winds',
};
const TERRAINS = {electricterrain: 'Electric', grassyterrain: 'Grassy', mistyterrain: 'Misty', psychicterrain: 'Psychic'};
const ABILITY_STATES = {'Flash Fire': 'flashfire', 'Slow Start': 'slowstart', Unburden: 'unburden'};
const spread = values => Object.fromEntries(STATS.map((stat, i) => [stat, values[i]]));

function pokemonOf(given, other, ally) {
  const {ability, item, nature, level, gender, boosts} = given;
  const abilityOn = given.volatiles.includes(ABILITY_STATES[ability]) || (ability === 'Stakeout' && other.switching_in) ||
    (['Plus', 'Minus'].includes(ability) && ['Plus', 'Minus'].includes(ally));
  const species = GEN.species.get(toID(given.species)) ? given.species : given.species.split('-')[0]; // it lacks mere looks
  const mon = new Pokemon(GEN, species, {
    ability, abilityOn, item, nature, level, gender, boosts, evs: spread(given.evs), ivs: spread(given.ivs),
    status: given.status ?? '', teraType: given.tera ? given.tera_type : undefined, alliesFainted: given.fallen,
    boostedStat: 'auto',
  });
  mon.originalCurHP = Math.max(1, Math.floor(mon.maxHP() * given.hp_percent / 100));
  return mon;
}

function sideOf(given, ally, tailwind) {
  const has = name => given.volatiles.includes(name);
  return {
    isTailwind: tailwind, isProtected: has('protect'), isCharge: has('charge'), isPowerTrick: has('powertrick'),
    isFriendGuard: ally === 'Friend Guard', isBattery: ally === 'Battery', isPowerSpot: ally === 'Power Spot',
    isSteelySpirit: ally === 'Steely Spirit', isSwitching: given.switching_in ? 'out' : undefined,
  };
}

function fieldOf({attacker, defender, field}) {
  const nearby = [field.attacker_ally, field.defender_ally];
  const auras = ['Aura Break', 'Fairy Aura', 'Dark Aura', ...['Beads', 'Sword', 'Tablets', 'Vessel'].map(it => `${it} Of Ruin`)];
  return new Field({
    gameType: field.doubles ? 'Doubles' : 'Singles', weather: WEATHERS[field.weather], terrain: TERRAINS[field.terrain],
    isGravity: field.gravity, isMagicRoom: field.magic_room, isWonderRoom: field.wonder_room,
    ...Object.fromEntries(auras.map(name => [`is${name.replaceAll(' ', '')}`, nearby.some(it => toID(it) === toID(name))])),
    attackerSide: {...sideOf(attacker, field.attacker_ally, field.attacker_tailwind), isHelpingHand: field.helping_hand},
    defenderSide: {
      ...sideOf(defender, field.defender_ally, field.defender_tailwind),
      isReflect: field.reflect, isLightScreen: field.light_screen, isAuroraVeil: field.aurora_veil,
    },
  });
}

function argumentsOf(matchup) {
  const {attacker, defender, field} = matchup, listed = GEN.moves.get(toID(matchup.move));
  const varies = Array.isArray(listed.multihit) && attacker.ability !== 'Skill Link';
  const usual = attacker.item === 'Loaded Dice' ? 4 : 3;
  const hits = varies ? Math.max(2, Math.min(5, field.hit_count ?? usual)) :
    listed.multiaccuracy && field.hit_count ? Math.min(field.hit_count, listed.multihit) : undefined;
  const move = new Move(GEN, matchup.move, {
    ability: attacker.ability, item: attacker.item, isCrit: field.critical, hits,
    isStellarFirstUse: attacker.tera && attacker.tera_type === 'Stellar', overrides: field.spread ? undefined : {target: 'normal'},
  });
  const sides = [pokemonOf(attacker, defender, field.attacker_ally), pokemonOf(defender, attacker, field.defender_ally)];
  return [GEN, ...sides, move, fieldOf(matchup)];
}

function totals(matchup) {
  try {
    const {damage} = calculate(...argumentsOf(matchup));
    const hits = Array.isArray(damage) && (Array.isArray(damage[0]) || damage.length < ROLLS) ? damage : [damage];
    return Array.from({length: ROLLS}, (_, roll) => hits.reduce((sum, hit) => sum + (hit[roll] ?? hit), 0));
  } catch {
    return null;
  }
}

function timed(matchups, seconds) {
  const prebuilt = matchups.map(argumentsOf);
  const used = () => (({user, system}) => (user + system) / 1e6)(process.cpuUsage());
  const run = () => {
    const began = used();
    let queries = 0;
    for (; used() - began < seconds; queries += prebuilt.length) for (const each of prebuilt) calculate(...each);
    return [queries, used() - began];
  };
  return Array.from({length: TIMED_RUNS}, run); // the first lets V8 compile it
}

const seconds = Number(process.argv[2]);
readline.createInterface({input: process.stdin}).on('line', line => {
  const matchups = JSON.parse(line);
  console.log(JSON.stringify(seconds ? timed(matchups, seconds) : matchups.map(totals)));
});
