'use strict';
// Prints the first COUNT teams of a format's pool, packed, one a line: generate-teams.js FORMAT COUNT.
// Released pools come from these recipes and seeds, so a change here needs a new version of the pools that it touches.
const {createHash} = require('node:crypto');
const {Dex, Teams, TeamValidator} = require('pokemon-showdown');
const {built} = require('./team-building');

const TEAM_SIZE = 6;

/** An endless run of teams from one of Showdown's generators, each from a seed of its own. */
function* generated(format, source, factoryTier) {
  for (let number = 0; ; number++) {
    const hash = createHash('sha256').update(`${format}/${number}`).digest();
    const generator = Teams.getGenerator(source, [0, 2, 4, 6].map(offset => hash.readUInt16BE(offset)));
    if (factoryTier) generator.factoryTier = factoryTier;
    yield generator.getTeam();
  }
}

/** The validator rewrites what it is given, so it gets a copy, made the way a server would get the team. */
const problems = (format, team) => TeamValidator.get(format).validateTeam(Teams.unpack(Teams.pack(team))) ?? [];

/** The generator's own teams, less those that the format refuses. */
function* filtered(format, source, factoryTier) {
  for (const team of generated(format, source, factoryTier)) {
    if (team.length === TEAM_SIZE && !problems(format, team).length) yield team;
  }
}

/** For a format with no factory: takes generated sets in turn, at one level, and skips any that the team cannot have. */
function* assembled(format, source, level) {
  const isTooShort = problem => problem.startsWith('You must bring at least');
  let team = [];
  for (const sets of generated(format, source)) {
    for (const set of sets) {
      const longer = [...team, {...set, level, nature: set.nature || 'Serious'}];
      if ([longer.slice(-1), longer].every(part => problems(format, part).every(isTooShort))) team = longer;
      if (team.length < TEAM_SIZE) continue;
      yield team;
      team = [];
    }
  }
}

const RECIPES = {
  gen9randombattle: [generated, 'gen9randombattle'],
  gen9randomdoublesbattle: [generated, 'gen9randomdoublesbattle'],
  gen9ubers: [filtered, 'gen9battlefactory', 'Uber'],
  gen9ou: [filtered, 'gen9battlefactory', 'OU'],
  gen9uu: [filtered, 'gen9battlefactory', 'UU'],
  gen9ru: [filtered, 'gen9battlefactory', 'RU'],
  gen9nu: [filtered, 'gen9battlefactory', 'NU'],
  gen9pu: [filtered, 'gen9battlefactory', 'PU'],
  gen9bssregi: [filtered, 'gen9bssfactory'],
  gen9ubersuu: [assembled, 'gen9battlefactory', 100],
  gen9monotype: [assembled, 'gen9battlefactory', 100],
  gen9zu: [assembled, 'gen9randombattle', 100],
  gen9nfe: [assembled, 'gen9babyrandombattle', 100],
  gen9lc: [assembled, 'gen9babyrandombattle', 5],
  gen9lcuu: [assembled, 'gen9babyrandombattle', 5],
  gen9doublesou: [assembled, 'gen9randomdoublesbattle', 100],
  gen9vgc2024regg: [assembled, 'gen9randomdoublesbattle', 50],
  gen9vgc2025regi: [assembled, 'gen9randomdoublesbattle', 50],
};

function main(format, count) {
  const [recipe, ...settings] = RECIPES[format] ?? (Dex.formats.get(format).team ? [generated, format] : [built]);
  const teams = recipe(format, ...settings);
  for (let made = 0; made < count; made++) console.log(Teams.pack(teams.next().value));
}

main(process.argv[2], Number(process.argv[3]));
