'use strict';
// What the scripts that export tables share.
const fs = require('node:fs');
const path = require('node:path');

// Each inherits from the one named, and its folder holds only what differs.
const PARENTS = {
  gen9: null, gen8: 'gen9', gen7: 'gen8', gen6: 'gen7', gen5: 'gen6', gen4: 'gen5', gen3: 'gen4', gen2: 'gen3', gen1: 'gen2',
  champions: 'gen9', championsregma: 'champions',
};
const FORMATS = fs.readFileSync(path.join(__dirname, 'formats.txt'), 'utf8').trim().split(/\s+/);

const isEmpty = value => !value || (typeof value === 'object' && !Object.keys(value).length);
const compact = entry => Object.fromEntries(Object.entries(entry).filter(([, value]) => !isEmpty(value)));
const pick = (entry, fields) => Object.fromEntries(fields.split(/\s+/).map(field => [field, entry[field]]));

/** Cosmetic formes too. */
function allSpecies(dex) {
  const cosmetic = dex.species.all().flatMap(entry => entry.cosmeticFormes ?? []).map(name => dex.species.get(name));
  return [...dex.species.all(), ...cosmetic];
}

/** Hidden Power only once. */
const allMoves = dex => dex.moves.all().filter(move => move.id !== 'hiddenpower' || move.name === 'Hidden Power');

/** A format's or a rule's parts, with its bans, each as Showdown spells it once read. */
function partsOf(format, dex) {
  const signed = [['', 'ruleset'], ['-', 'banlist'], ['*', 'restricted'], ['+', 'unbanlist']];
  return signed.flatMap(([sign, list]) => format[list].map(rule => dex.formats.validateRule(sign + rule)))
    .map(rule => typeof rule === 'string' ? rule.replace(/^\^/, '') : rule);
}

module.exports = {FORMATS, PARENTS, allMoves, allSpecies, compact, partsOf, pick};
