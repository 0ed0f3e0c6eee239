'use strict';
// Puts the match-ups of damage.js to @smogon/calc. Each line of input is a JSON list of them. The line that comes back has
// each one's totals for every roll, or null where it throws. With the argument `lines`, it has [totals, description] instead.
// With the name of a piece of `WORK` and a number of seconds, it has [queries, CPU seconds] of each timed run.
const readline = require('node:readline');
const {Field, Generations, Move, Pokemon, calculate, toID} = require('@smogon/calc');

const TIMED_RUNS = 10;
const STATS = ['hp', 'atk', 'def', 'spa', 'spd', 'spe'];
const WEATHERS = {
  sunnyday: 'Sun', raindance: 'Rain', sandstorm: 'Sand', snowscape: 'Snow', hail: 'Hail',
  desolateland: 'Harsh Sunshine', primordialsea: 'Heavy Rain', deltastream: 'Strong Winds',
};
const TERRAINS = {electricterrain: 'Electric', grassyterrain: 'Grassy', mistyterrain: 'Misty', psychicterrain: 'Psychic'};
const ABILITY_STATES = {'Flash Fire': 'flashfire', 'Slow Start': 'slowstart', Unburden: 'unburden'};
const spread = values => Object.fromEntries(STATS.map((stat, i) => [stat, values[i]]));
const generationOf = ({gen = 'gen9'}) => Generations.get(gen === 'champions' ? 0 : Number(gen.slice(3)));

function pokemonOf(given, other, ally) {
  const gen = generationOf(given);
  const {ability, item, nature, level, gender, boosts} = given;
  const abilityOn = given.volatiles.includes(ABILITY_STATES[ability]) || (ability === 'Stakeout' && other.switching_in) ||
    (['Plus', 'Minus'].includes(ability) && ['Plus', 'Minus'].includes(ally));
  const species = gen.species.get(toID(given.species)) ? given.species : given.species.split('-')[0]; // it lacks mere looks
  const mon = new Pokemon(gen, species, {
    ability, abilityOn, item, nature, level, gender, boosts, evs: spread(given.evs), ivs: spread(given.ivs),
    status: given.status ?? '', teraType: given.tera ? given.tera_type : undefined, alliesFainted: given.fallen,
    boostedStat: 'auto', toxicCounter: 1,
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
    isSeeded: has('leechseed'), isSaltCured: has('saltcure'),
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
      isSR: field.stealth_rock, spikes: field.spikes,
    },
  });
}

function argumentsOf(matchup) {
  const {attacker, defender, field} = matchup, gen = generationOf(attacker), listed = gen.moves.get(toID(matchup.move));
  const varies = Array.isArray(listed.multihit) && attacker.ability !== 'Skill Link';
  const usual = attacker.item === 'Loaded Dice' ? 4 : 3;
  const hits = varies ? Math.max(2, Math.min(5, field.hit_count ?? usual)) :
    listed.multiaccuracy && field.hit_count ? Math.min(field.hit_count, listed.multihit) : undefined;
  const move = new Move(gen, matchup.move, {
    ability: attacker.ability, item: attacker.item, isCrit: field.critical, hits,
    isStellarFirstUse: attacker.tera && attacker.tera_type === 'Stellar', overrides: field.spread ? undefined : {target: 'normal'},
  });
  const sides = [pokemonOf(attacker, defender, field.attacker_ally), pokemonOf(defender, attacker, field.defender_ally)];
  return [gen, ...sides, move, fieldOf(matchup)];
}

function totals({gen, damage}) {
  const hits = Array.isArray(damage) && (Array.isArray(damage[0]) || damage.length < 16) ? damage : [damage];
  const length = gen.num === 1 || gen.num === 2 ? 39 : 16;
  return Array.from({length}, (_, roll) => hits.reduce((sum, hit) => sum + (hit[roll] ?? hit), 0));
}

function answer(matchup, withLine) {
  try {
    const result = calculate(...argumentsOf(matchup));
    return withLine ? [totals(result), result.fullDesc('%', false)] : totals(result);
  } catch {
    return null;
  }
}

// Each makes the call to be timed, from objects that are built beforehand.
const WORK = {
  rolls: given => () => calculate(...given),
  verdicts: given => () => calculate(...given).kochance(false),
  kochance: given => (result => () => result.kochance(false))(calculate(...given)),
};

function timed(matchups, work, seconds) {
  const calls = matchups.map(argumentsOf).map(work);
  const used = () => (({user, system}) => (user + system) / 1e6)(process.cpuUsage());
  const run = () => {
    const began = used();
    let queries = 0;
    for (; used() - began < seconds; queries += calls.length) for (const call of calls) call();
    return [queries, used() - began];
  };
  return Array.from({length: TIMED_RUNS}, run); // the first few let V8 compile it
}

const [mode, seconds] = process.argv.slice(2);
console.log = () => {}; // it prints a complaint when asked for the verdict on no damage
readline.createInterface({input: process.stdin}).on('line', line => {
  const matchups = JSON.parse(line);
  const answers = seconds ? timed(matchups, WORK[mode], Number(seconds)) : matchups.map(each => answer(each, mode === 'lines'));
  process.stdout.write(`${JSON.stringify(answers)}\n`);
});
