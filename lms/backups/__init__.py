"""A backup is one SQLite file, whichever database the site runs on."""
