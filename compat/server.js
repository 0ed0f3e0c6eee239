'use strict';
// Showdown's own server, offline and on a free loopback port. Prints `port N` once it listens, and stops when its input ends.
const cluster = require('node:cluster');

const offline = require.resolve('./offline.js');
require(offline);
process.env.NODE_OPTIONS = `--require ${JSON.stringify(offline)}`;  // for the processes that it starts

cluster.once('listening', (worker, address) => console.log(`port ${address.port}`));
process.stdin.on('end', () => process.exit()).resume();
require('pokemon-showdown/dist/server/index.js');
