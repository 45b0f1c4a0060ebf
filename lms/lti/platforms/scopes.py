"""What a token may be used for."""

LINE_ITEMS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
READ_LINE_ITEMS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
RESULTS = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

WANTED = (LINE_ITEMS, READ_LINE_ITEMS, RESULTS, SCORES, ROSTER)
