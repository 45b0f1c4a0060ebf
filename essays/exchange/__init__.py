"""Essays and marks in the files that an LMS gives and takes."""
