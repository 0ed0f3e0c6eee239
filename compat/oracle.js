'use strict';
// The real simulator as a service. Each line of input is a JSON list, [operation, ...arguments], and gets one line back.
const readline = require('node:readline');
const {BattleStream} = require('pokemon-showdown');
const {wildTeams} = require('./wild-teams.js');

let stream, messages;

/** After each input line: its messages, what it threw if anything, and the state that messages do not show. */
function write(lines, options) {
  return lines.map(line => {
    if (line.startsWith('>start ') || !stream) {
      stream = new BattleStream({...options, noCatch: true, keepAlive: true});
      stream.push = message => messages.push(message);
    }
    messages = [];
    let error = null;
    try {
      // These two run whatever the line says, and input logs come from anywhere.
      if (/(^|\n)>(eval|editbattle)\b/.test(line)) throw new Error('this command is not passed on to Showdown');
      stream._write(line);
    } catch (thrown) {
      error = String(thrown?.message ?? thrown);
    }
    const {prng, turn = 0, sides = []} = stream.battle ?? {};
    const parties = sides.map(side => side?.pokemon.map(mon => side.team.indexOf(mon.set)) ?? []);
    return {messages, error, seed: prng?.getSeed() ?? null, turn, parties};
  });
}

/** Returns a function that takes back everything that trying a choice changes. */
function snapshot(side) {
  const {choice} = side, request = JSON.stringify(side.activeRequest);
  const actives = side.active.filter(Boolean).map(mon => {
    const {maybeDisabled, maybeLocked, maybeTrapped, trapped, switchFlag} = mon;
    const disabled = mon.moveSlots.map(slot => slot.disabled);
    return {mon, disabled, flags: {maybeDisabled, maybeLocked, maybeTrapped, trapped, switchFlag}};
  });
  return () => {
    if (messages.some(message => message.includes('\n|request|'))) side.activeRequest = JSON.parse(request);
    side.choice = choice;
    for (const {mon, disabled, flags} of actives) {
      Object.assign(mon, flags);
      mon.moveSlots.forEach((slot, i) => { slot.disabled = disabled[i]; });
    }
    messages = [];
  };
}

/** Frees the side of the restrictions that its request does not show. */
function liftSecrets(side) {
  side.activeRequest.active.forEach((offer, place) => {
    const mon = side.active[place];
    if (!offer.trapped) mon.trapped = false;
    mon.moveSlots.forEach((slot, i) => {
      const offered = offer.moves[i];
      if (slot.disabled === 'hidden' && offered?.id === slot.id && !offered.disabled) slot.disabled = false;
    });
  });
}

/**
 * For each choice, [verdict, Showdown's own spelling of it], with the battle left as it was.
 * Showdown also says "unavailable" of a move that the request shows as disabled, and says it before it has read the rest
 * of the choice. So that verdict is given only to a choice that nothing but a secret stands in the way of.
 */
function judge(sideId, choices) {
  const side = stream.battle.getSide(sideId), restore = snapshot(side);
  const attempt = text => {
    side.choice = {...side.choice, cantUndo: false};
    return !side.choose(text) ? 'invalid' : side.isChoiceDone() ? 'accepted' : 'incomplete';
  };
  messages = [];
  return choices.map(text => {
    let verdict = attempt(text);
    if (messages.some(message => message.includes('|error|[Unavailable choice]'))) {
      restore();
      liftSecrets(side);
      verdict = attempt(text).replace('accepted', 'unavailable');
    }
    const spelling = verdict === 'invalid' ? '' : side.getChoice();
    restore();
    return [verdict, spelling];
  });
}

/** Plays an input log with the given 32-bit numbers in place of the generator's, and counts how many it asked for. */
function writeScripted([start, ...lines], numbers) {
  const replies = write([start], {});
  let drawn = 0;
  stream.battle.prng.rng = {next: () => numbers[drawn++] ?? 0, getSeed: () => null};
  return [replies.concat(write(lines, {})), drawn];
}

const OPERATIONS = {write, writeScripted, judge, wildTeams};

readline.createInterface({input: process.stdin}).on('line', line => {
  const [operation, ...rest] = JSON.parse(line);
  console.log(JSON.stringify(OPERATIONS[operation](...rest)));
});
