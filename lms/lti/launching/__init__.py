"""Signs people in from an LMS, inside its frame or in a tab."""
