"""A stand-in for Showdown's server; docs/server.md is the manual."""
