'use strict';
// Loaded before anything else in each process of Showdown's server. It stands in for config/config.js, and takes away
// every way of reaching out: the login server, the Tor list, block lists and reverse DNS all go through these calls.
const childProcess = require('node:child_process');
const dns = require('node:dns');
const Module = require('node:module');
const net = require('node:net');
const path = require('node:path');

const CONFIG = {
  bindaddress: '127.0.0.1',
  port: 0,
  loginserver: 'http://offline.invalid/',
  // What --no-security sets.
  nothrottle: true, noguestsecurity: true, noipchecks: true,
  // The installation is shared, so the server leaves nothing in it. Nobody gets a console.
  nofswriting: true, watchconfig: false, repl: false, backdoor: false, consoleips: [], loguserstats: 0,
  // Battles pass through the same processes as by default. The other helpers would only sit idle.
  subprocesses: {
    network: 1, simulator: 1, validator: 1, verifier: 0, localartemis: 0, remoteartemis: 0, friends: 0, chatdb: 0,
    modlog: 0, pm: 0, battlesearch: 0, datasearch: 0,
  },
};

const load = Module._load;
Module._load = function (request, ...rest) {
  return request.endsWith(path.join('pokemon-showdown', 'config', 'config.js')) ? CONFIG : load.call(this, request, ...rest);
};

const refusal = () => Object.assign(new Error('this server is kept offline'), {code: 'ENETUNREACH'});
const refuse = (...args) => process.nextTick(args.at(-1), refusal());

net.Socket.prototype.connect = function () {
  this.connecting = true;
  setImmediate(() => this.destroy(refusal()));
  return this;
};
const lookup = dns.lookup;
dns.lookup = (host, ...rest) => net.isIP(host) ? lookup(host, ...rest) : refuse(...rest);
dns.reverse = refuse;
globalThis.fetch = () => Promise.reject(refusal());

// It also runs git to learn its version, `git add -A` included, and probes for a Python package.
childProcess.exec = refuse;
childProcess.execSync = () => { throw refusal(); };
