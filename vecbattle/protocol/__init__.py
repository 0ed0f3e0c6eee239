"""Event records, requests and choices, to and from Showdown's text."""
