'use strict';
// Reads packed teams, one a line, and prints a JSON list of each team's problems: validate-teams.js FORMAT.
// Prints null if Showdown has no such format.
const fs = require('node:fs');
const {Dex, Teams, TeamValidator} = require('pokemon-showdown');

function validate(format, lines) {
  if (Dex.formats.get(format).effectType !== 'Format') return null;
  const validator = TeamValidator.get(format);
  return lines.map(line => validator.validateTeam(Teams.unpack(line)) ?? []);
}

console.log(JSON.stringify(validate(process.argv[2], fs.readFileSync(0, 'utf8').split('\n').filter(Boolean))));
