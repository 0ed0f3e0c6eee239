'use strict';
// Reads packed teams, one a line, and prints a JSON list of each team's problems, or null if Showdown has no such format:
// validate-teams.js FORMAT. An empty line asks for the list so far, and the line after it names the next teams' format.
const readline = require('node:readline');
const {Dex, Teams, TeamValidator} = require('pokemon-showdown');

function validate(format, lines) {
  if (Dex.formats.get(format).effectType !== 'Format') return null;
  const validator = TeamValidator.get(format);
  return lines.map(line => validator.validateTeam(Teams.unpack(line)) ?? []);
}

let [format, lines] = [process.argv[2], []];
const answer = () => console.log(JSON.stringify(validate(format, lines)));
readline.createInterface({input: process.stdin}).on('close', () => format && answer()).on('line', line => {
  if (!format) {
    format = line;
  } else if (line) {
    lines.push(line);
  } else {
    answer();
    [format, lines] = ['', []];
  }
});
