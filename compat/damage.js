'use strict';
// Plays match-ups on the real simulator. Each line of input is a JSON list of them, and gets back a line with the rolls
// of each one's hits: [match-up][hit][roll], weakest first. A match-up has the keywords of docs/calculator.md.
const readline = require('node:readline');
const {Battle, toID} = require('pokemon-showdown');

const STATS = ['hp', 'atk', 'def', 'spa', 'spd', 'spe'];
const STARTED_ABILITIES = [
  'protosynthesis', 'quarkdrive', 'supremeoverlord', 'mimicry', 'shieldsdown', 'unnerve', 'asoneglastrier', 'asonespectrier',
];
const TAKEN_TO_WORK = ['suckerpunch', 'thunderclap', 'upperhand', 'lastresort'];
const spread = values => Object.fromEntries(STATS.map((stat, i) => [stat, values[i]]));

const asDealt = damage => damage && Math.max(1, Math.floor(damage)); // Psywave's has a fraction, and Endeavor's can be negative

function teamOf(given, field, ally) {
  const {species, ability, item, nature, level, gender} = given;
  const lead = {species, ability, item, nature, level, gender, evs: spread(given.evs), ivs: spread(given.ivs)};
  const count = Math.max(given.party.length, field.doubles ? 1 : 0);
  const mates = Array.from({length: count}, (_, i) => ({species: 'Smeargle', ability: i ? '' : ally, ivs: spread(Array(6).fill(0))}));
  const extras = {teraType: given.tera_type, happiness: given.happiness, gigantamax: given.gigantamax, dynamaxLevel: given.dynamax_level};
  return [{...lead, ...extras}, ...mates].map(set => ({...set, moves: ['splash']}));
}

/** Takes the forme and state that are given, with nobody else on the field. */
function shape(battle, mon, given) {
  mon.isActive = true;
  mon.side.active[0] = mon;
  battle.singleEvent('BattleStart', battle.dex.conditions.getByID(mon.species.id), mon.speciesState, mon);
  if (mon.ability === 'terashift') battle.singleEvent('SwitchIn', mon.getAbility(), mon.abilityState, mon);
  if (mon.getItem().isPrimalOrb) battle.singleEvent('SwitchIn', mon.getItem(), mon.itemState, mon);
  if (given.mega) battle.actions.runMegaEvo(mon);
  if (given.tera) battle.actions.terastallize(mon);
  mon.side.active[0] = null;
  setHp(mon, given);
  mon.status = given.status ?? '';
  mon.statusState = battle.initEffectState({id: mon.status, target: mon});
  mon.newlySwitched = given.switching_in;
  mon.activeTurns = given.switching_in ? 0 : 1;
  mon.timesAttacked = given.times_hit;
  if (given.last_move_failed) mon.moveLastTurnResult = false;
  mon.ateBerry = true;
  mon.side.totalFainted = given.fallen;
  given.party.forEach((species, i) => {
    const mate = mon.side.pokemon[i + 1];
    mate.set.species = species;
    if (battle.gen === 2) Object.assign(mate, {species: battle.dex.species.get(species), level: mon.level});
  });
  setBoosts(mon, given);
}

function setHp(mon, given) {
  mon.hp = Math.max(1, Math.floor(mon.maxhp * given.hp_percent / 100));
}

function setBoosts(mon, given) {
  mon.clearBoosts();
  if (!mon.modifiedStats) return mon.setBoost(given.boosts);
  mon.boostBy(given.boosts);
  if (mon.status === 'par') mon.modifyStat('spe', 0.25);
  if (mon.status === 'brn') mon.modifyStat('atk', 0.5);
}

function start(battle, mon, given) {
  if (given.dynamax) {
    mon.addVolatile('dynamax');
    setHp(mon, given);
  }
  for (const name of given.volatiles) {
    if (name !== 'slowstart') mon.addVolatile(name);
    else if (mon.ability === name) mon.abilityState.counter = 5;
    setBoosts(mon, given);
  }
  if (STARTED_ABILITIES.includes(mon.ability)) battle.singleEvent('Start', mon.getAbility(), mon.abilityState, mon);
  if (['boosterenergy', 'metronome'].includes(mon.item)) battle.singleEvent('Start', mon.getItem(), mon.itemState, mon);
}

/** Lays the field's conditions without the events that would announce them to abilities and items. */
function lay(battle, field) {
  const lasting = (id, target) => battle.initEffectState({id, target, duration: 5});
  const [own, other] = battle.sides;
  for (const kind of ['weather', 'terrain']) {
    battle.field[kind] = toID(field[kind]);
    battle.field[`${kind}State`] = lasting(battle.field[kind]);
  }
  for (const name of ['reflect', 'light_screen', 'aurora_veil']) {
    if (field[name] && battle.gen === 1) other.active[0].addVolatile(toID(name));
    else if (field[name]) other.sideConditions[toID(name)] = lasting(toID(name), other);
  }
  if (field.attacker_tailwind) own.sideConditions.tailwind = lasting('tailwind', own);
  if (field.defender_tailwind) other.sideConditions.tailwind = lasting('tailwind', other);
  for (const name of ['gravity', 'magic_room', 'trick_room', 'wonder_room']) {
    if (field[name]) battle.field.pseudoWeather[toID(name)] = lasting(toID(name));
  }
}

function stage({attacker, defender, field}) {
  const {gen = 'gen9'} = attacker;
  const [singles, doubles] = gen === 'champions' ? ['gen9championsou', 'gen9championsvgc2026regmb'] : [`${gen}ou`, `${gen}doublesou`];
  const battle = new Battle({formatid: field.doubles ? doubles : singles, seed: '1,2,3,4'});
  battle.field.pseudoWeather = {}; // the clauses, which every event would otherwise ask
  battle.started = true; // or the second player's arrival would open team preview
  // Nothing that is left to chance happens. Loaded Dice alone rolls a 7, to drop some of ten hits.
  battle.prng.random = (from, to) => battle.lucky || from === 7 ? 0 : from === 217 ? from + battle.roll : to ? Math.max(from, to - 1) : from - 1;
  battle.setPlayer('p1', {team: teamOf(attacker, field, field.attacker_ally)});
  battle.setPlayer('p2', {team: teamOf(defender, field, field.defender_ally)});
  [battle.p1.foe, battle.p2.foe] = [battle.p2, battle.p1];
  battle.turn = 1;
  const pairs = [[battle.p1.pokemon[0], attacker], [battle.p2.pokemon[0], defender]];
  for (const [mon, given] of pairs) shape(battle, mon, given);
  for (const side of battle.sides) {
    side.active = side.pokemon.slice(0, side.active.length);
    for (const mon of side.active) mon.isActive = true;
  }
  lay(battle, field);
  for (const [mon, given] of pairs) start(battle, mon, given);
  if (field.helping_hand) pairs[0][0].addVolatile('helpinghand');
  return battle;
}

function wrap(object, name, replacement) {
  const original = object[name].bind(object);
  object[name] = (...values) => replacement(original, ...values);
}

function hitCount(move, user, wanted) {
  if (Array.isArray(move.multihit)) {
    const [fewest, most] = move.multihit;
    return wanted ? Math.max(fewest, Math.min(most, wanted)) : user.hasItem('loadeddice') ? 4 : 3;
  }
  return wanted && user.battle.dex.moves.get(move.id).multiaccuracy ? Math.min(wanted, move.multihit) : move.multihit;
}

/** Makes the move connect, for as many hits as asked, on a target that stays standing. */
function assume(battle, user, target, field) {
  wrap(battle.actions, 'hitStepAccuracy', (original, targets, source, move) => {
    battle.lucky = true;
    const results = move.ohko ? original(targets, source, move) : undefined;
    battle.lucky = false;
    return results;
  });
  wrap(battle.actions, battle.gen > 3 ? 'hitStepMoveHitLoop' : 'tryMoveHit', (original, targets, source, move) => {
    Object.assign(move, {multihit: hitCount(move, source, field.hit_count), multiaccuracy: false, sleepUsable: true});
    if (battle.gen <= 3) Object.assign(move, {accuracy: true, alwaysHit: true});
    if (field.critical) move.willCrit ??= true;
    return original(targets, source, move);
  });
  wrap(battle.actions, battle.gen > 2 ? 'spreadMoveHit' : 'moveHit', (original, ...values) => {
    const results = original(...values);
    if (!values[4] && !values[5] && !target.hp) {
      Object.assign(target, {hp: 1, faintQueued: false});
      battle.faintQueue = [];
    }
    return results;
  });
  wrap(user, 'getMoveTargets', (original, move, chosen) => {
    const found = original(move, chosen);
    if (field.spread || !found.targets.includes(target)) return found;
    if (move.smartTarget) move.smartTarget = false;
    return {...found, targets: [target]};
  });
}

function use(battle, user, target, name, field) {
  const fresh = () => Object.assign(battle.dex.getActiveMove(name), TAKEN_TO_WORK.includes(toID(name)) && {onTry: undefined});
  user.moveSlots[0].id = toID(name); // a Z-Move has to be made of one that it knows
  const zMove = field.z_move && battle.actions.getZMove(fresh(), user), maxMove = user.volatiles.dynamax && toID(name) !== 'struggle';
  const move = zMove ? battle.actions.getActiveZMove(fresh(), user) : maxMove ? battle.actions.getActiveMaxMove(fresh(), user) : fresh();
  battle.updateSpeed();
  const ownPriority = battle.dex.moves.get(move.id).priority; // a Max Move's, as in the queue, and not its base move's
  move.priority = battle.singleEvent('ModifyPriority', move, null, user, target, null, ownPriority);
  move.priority = battle.runEvent('ModifyPriority', user, target, move, move.priority);
  const faster = move.priority > 0 || (!move.priority && user.speed >= target.speed);
  if (!(field.moves_last ?? (target.newlySwitched || !faster))) {
    battle.queue.push({choice: 'move', pokemon: target, move: battle.dex.getActiveMove('splash')});
  }
  user.activeMoveActions++;
  battle.setActiveMove(move, user, target);
  battle.actions.useMove(zMove || maxMove ? Object.assign(fresh(), {priority: move.priority}) : move, user, {target, zMove, maxMove});
  if (user.volatiles.twoturnmove) battle.actions.useMove(fresh(), user, {target});
  if (battle.gen === 5) battle.isCrashing = false; // it counts foreseeing an attack as a failure
  if (move.flags.futuremove) target.side.removeSlotCondition(target, 'futuremove');
}

/**
 * The damage of each hit at one roll. A lone hit is also worked out at the other rolls, on the spot: that is sound
 * unless working it out changes something, as a berry does by being eaten.
 */
function play(matchup, roll) {
  const battle = stage(matchup), [user, target] = battle.sides.map(side => side.active[0]), hits = [];
  let rolls = null, sound = true;
  const count = battle.gen > 2 ? 16 : 39;
  battle.roll = roll;
  assume(battle, user, target, matchup.field);
  let percent = 85 + roll;
  battle.randomizer = damage => battle.trunc(battle.trunc(damage * percent) / 100);
  wrap(battle.actions, 'modifyDamage', (original, damage, source, defender, move) => {
    const {item} = defender, result = original(damage, source, defender, move);
    if (defender !== target || roll || move.multihit > 1 || defender.item !== item) {
      sound &&= defender !== target;
      return result;
    }
    rolls = [result];
    for (percent = 86; percent <= 100; percent++) rolls.push(original(damage, source, defender, move, true));
    percent = 85;
    return result;
  });
  wrap(battle.actions, 'getDamage', (original, source, defender, move) => {
    const damage = original(source, defender, move);
    if (battle.gen <= 2 && (move.multihit || move.basePowerCallback)) sound = false;
    else if (battle.gen <= 2 && !roll && !battle.isCrashing && typeof damage === 'number') {
      rolls = Array.from({length: count}, (_, other) => ((battle.roll = other), original(source, defender, move)));
      battle.roll = roll;
    }
    if (defender === target && source === user && typeof damage === 'number' && !battle.isCrashing) {
      // Gen 1 repeats the HP that the first hit took, which is less than its damage only past a knock-out.
      hits.push(battle.gen === 1 && move.hit > 1 ? hits[0] : asDealt(damage));
    }
    return damage;
  });
  wrap(battle, 'runEvent', (original, event, ...values) => event === 'AfterMoveSelf' || original(event, ...values));
  wrap(battle, 'singleEvent', (original, event, ...values) => {
    battle.isCrashing ||= event === 'MoveFail'; // Gens 2 to 4 work out the damage that a miss would have done
    return original(event, ...values);
  });
  wrap(battle, 'add', (original, kind, subject, effect) => {
    // Gen 1 does not work out a Substitute's later hits again.
    if (kind === '-hitcount' && battle.gen === 1) while (hits.length < effect) hits.push(hits[0]);
    if (kind === '-activate' && subject === target && /^ability: (Disguise|Ice Face)$/.test(effect) && hits.length) {
      if (!target.species.id.endsWith('noice')) [hits[hits.length - 1], rolls] = [0, null];
    }
  });
  battle.addMove = battle.attrLastMove = battle.retargetLastMove = () => {};
  use(battle, user, target, matchup.move, matchup.field);
  return {hits, count, whole: sound && hits.length < 2 ? hits.map(damage => rolls ?? Array(count).fill(damage)) : null};
}

function rollsOf(matchup) {
  const first = play(matchup, 0);
  if (first.whole) return first.whole;
  const plays = Array.from({length: first.count}, (_, roll) => (roll ? play(matchup, roll) : first).hits);
  return Array.from({length: Math.max(...plays.map(hits => hits.length))}, (_, hit) => plays.map(hits => hits[hit] ?? 0));
}

if (require.main === module) {
  readline.createInterface({input: process.stdin}).on('line', line => {
    console.log(JSON.stringify(JSON.parse(line).map(rollsOf)));
  });
}

module.exports = {TAKEN_TO_WORK, hitCount, stage, wrap};
