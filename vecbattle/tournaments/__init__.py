"""Teams against teams, with one player on both sides; docs/matchups.md is the manual."""
