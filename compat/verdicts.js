'use strict';
// Plays match-ups out on the real simulator, through its own turn loop and with its own luck in rolls. Each line of input is a
// JSON list of those of damage.js, each with `playouts`, `uses`, `seed` and the keywords of a verdict as `chances`. The line
// that comes back says, for each, how many playouts had ended in a knock-out after 1, 2 and so on uses.
const readline = require('node:readline');
const {PRNG, toID} = require('pokemon-showdown');
const {TAKEN_TO_WORK, hitCount, stage, wrap} = require('./damage.js');

const AFFLICTIONS = {
  leechseed: 'leechseed', saltcure: 'saltcure', curse: 'curse', nightmare: 'nightmare', bind: 'partiallytrapped',
};
const HAZARDS = {stealth_rock: 'stealthrock', steelsurge: 'gmaxsteelsurge', spikes: 'spikes'};
const withoutAfflictions = given => ({...given, volatiles: given.volatiles.filter(name => !AFFLICTIONS[name])});

function afflict(battle, mon, foe, given) {
  for (const name of given.volatiles.filter(each => AFFLICTIONS[each])) {
    mon.addVolatile(AFFLICTIONS[name], foe, battle.dex.moves.get(name));
  }
  if (mon.status === 'tox') battle.singleEvent('Start', mon.getStatus(), mon.statusState, mon);
}

function meetHazards(battle, target, foe, field) {
  for (const [keyword, id] of Object.entries(HAZARDS)) {
    for (let layer = 0; layer < Number(field[keyword] ?? 0); layer++) target.side.addSideCondition(id, foe);
    const hazard = battle.dex.conditions.get(id), state = target.side.sideConditions[id];
    if (state) battle.singleEvent(hazard.onEntryHazard ? 'EntryHazard' : 'SwitchIn', hazard, state, target);
  }
  if (target.hp && target.hurtThisTurn) battle.runEvent('Update', target);
  target.hurtThisTurn = null;
}

/** Draws are real for rolls, and for the kinds of luck that `chances` names. Any other has its worst result, as in damage.js. */
function shareLuck(battle, prng, chances, field) {
  let within = null;
  const during = (kind, object, name) => object[name] && wrap(object, name, (original, ...values) => {
    const outer = within;
    within = kind;
    const result = original(...values);
    within = outer;
    return result;
  });
  for (const name of ['hitStepAccuracy', 'hitStepMoveHitLoop', 'tryMoveHit']) during('move', battle.actions, name);
  for (const name of ['spreadMoveHit', 'moveHit']) during(null, battle.actions, name);
  for (const name of ['singleEvent', 'runEvent', 'speedSort']) during(null, battle, name);
  during('damage', battle.actions, 'getDamage');
  let keepsAllHits = false;
  battle.prng.random = (from, to) => {
    if (within === 'damage' && from === 256) { // Gen 2's critical hit
      return field.critical ? 0 : chances.critical_hits ? prng.random(from) : from - 1;
    }
    if (keepsAllHits && from === 7) return 0; // Loaded Dice would drop some of ten
    return within ? prng.random(from, to) : (to ?? from) - 1;
  };
  battle.prng.randomChance = (times, outOf) => {
    if (within === 'damage' && field.critical) return true;
    if (within === 'damage') return Boolean(chances.critical_hits) && prng.randomChance(times, outOf);
    return within === 'move' ? !chances.accuracy || prng.randomChance(times, outOf) : outOf - 1 < times;
  };
  wrap(battle.actions, battle.gen > 3 ? 'hitStepMoveHitLoop' : 'tryMoveHit', (original, targets, source, move) => {
    if (move.multihit && (!chances.varying_hits || field.hit_count)) {
      move.multihit = hitCount(move, source, field.hit_count);
      keepsAllHits = true;
    }
    return original(targets, source, move);
  });
}

/** The attacker always acts, nothing but the defender keeps a loss or gain of HP, and the field lasts. */
function assume(battle, user, target, field) {
  const others = battle.getAllActive().filter(mon => mon !== target), shares = others.map(mon => mon.hp / mon.maxhp);
  const giveBack = () => others.forEach((mon, i) => {
    if (mon.fainted || (mon === user && battle.activeMove?.selfdestruct)) return;
    Object.assign(mon, {hp: Math.round(shares[i] * mon.maxhp), faintQueued: false});
    battle.faintQueue = battle.faintQueue.filter(faint => faint.target !== mon);
  });
  let attacking = false, hasAttacked = false;
  wrap(battle.actions, 'useMove', (original, move, mon, ...rest) => {
    if (mon !== user && battle.gen > 1) return true; // even Splash would set off Protean
    attacking = mon === user;
    hasAttacked ||= attacking;
    if (attacking && field.helping_hand && !user.volatiles.helpinghand) user.addVolatile('helpinghand');
    const result = original(move, mon, ...rest);
    attacking = false;
    return result;
  });
  wrap(battle, 'spreadDamage', (original, damage, targets, source, effect, ...rest) => {
    const isSpared = mon => attacking && mon && mon !== target;
    return original(damage.map((amount, i) => isSpared(targets?.[i]) ? 0 : amount), targets, source, effect, ...rest);
  });
  wrap(battle, 'directDamage', (original, ...values) => attacking ? 0 : original(...values));
  wrap(battle, 'heal', (original, amount, mon, ...rest) => attacking && mon === user ? 0 : original(amount, mon, ...rest));
  wrap(battle, 'eachEvent', (original, event, ...values) => (hasAttacked || event !== 'Update') && original(event, ...values));
  wrap(battle, 'runEvent', (original, event, ...values) => ['BeforeMove', 'DisableMove'].includes(event) || original(event, ...values));
  wrap(battle, 'singleEvent', (original, event, effect, ...values) =>
    (event === 'Try' && TAKEN_TO_WORK.includes(effect.id)) || original(event, effect, ...values));
  wrap(battle, 'endTurn', original => (giveBack(), original()));
  battle.maybeTriggerEndlessBattleClause = () => false;
  const sides = battle.sides.flatMap(side => Object.values(side.sideConditions));
  for (const state of [battle.field.weatherState, battle.field.terrainState, ...Object.values(battle.field.pseudoWeather), ...sides]) {
    state.duration = 0;
  }
  user.side.randomFoe = () => target;
  user.side.pokemonLeft++; // so that the turn goes on if it faints
  battle.add = battle.addMove = battle.attrLastMove = battle.retargetLastMove = () => {};
}

/** The number of uses that knocked the defender out, or Infinity. */
function playOut(matchup, prng) {
  const {attacker, defender, field, chances} = matchup;
  const battle = stage({attacker: withoutAfflictions(attacker), defender: withoutAfflictions(defender), field});
  const [user, target] = battle.sides.map(side => side.active[0]);
  afflict(battle, user, target, attacker);
  afflict(battle, target, user, defender);
  meetHazards(battle, target, user, field);
  if (!target.hp) return 1;
  const {id, name, target: aim} = battle.dex.moves.get(toID(matchup.move));
  Object.assign(user.moveSlots[0], {id, move: name, target: aim, pp: 64});
  shareLuck(battle, prng, chances, field);
  assume(battle, user, target, field);
  battle.makeRequest('move');
  for (let uses = 1; uses <= matchup.uses && user.hp; uses++) {
    const isAimed = field.doubles && battle.actions.targetTypeChoices(user.getMoveRequestData().moves[0].target);
    const ally = field.doubles ? ', move 1' : '';
    battle.makeChoices(`move 1${isAimed ? ' 1' : ''}${ally}`, `move 1${ally}`);
    if (!target.hp) return uses;
    if (battle.requestState !== 'move') break;
  }
  return Infinity;
}

function knockOuts(matchup) {
  const prng = new PRNG(`1,2,${matchup.seed >>> 16},${matchup.seed & 0xffff}`);
  const needed = Array.from({length: matchup.playouts}, () => playOut(matchup, prng));
  return Array.from({length: matchup.uses}, (_, index) => needed.filter(uses => uses <= index + 1).length);
}

readline.createInterface({input: process.stdin}).on('line', line => {
  console.log(JSON.stringify(JSON.parse(line).map(knockOuts)));
});
