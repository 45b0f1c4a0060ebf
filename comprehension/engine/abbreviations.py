"""Common abbreviations, as patterns. None is also a word that often ends a sentence."""

# Something always follows these.
LEADING = (
    r"(?:[Aa]pprox|[Aa]prox|[Cc]a|[Vv]gl|[Cc]f|[Ee]vtl|[Gg]gf|[Ii]nkl|[Ii]ncl|bzw|bzgl|bspw|zzgl"
    r"|env|esp|vs|[Zz]\. ?B|[Dd]\. ?h|[Ee]\. ?g|[Ii]\. ?e|[Pp]\. ?e[jx]"
    r"|Dr|Dra|Prof|Mr|Mrs|Ms|M|Mme|Hr|Hrn|Frl|Sra|Srta|Dhr|Mevr|Nr|Mt)\."
)
# These may end a sentence, and their full stop then serves for both.
OTHER = (
    r"(?:usw|usf|etc|ecc|enz|Std|Mio|Mrd|Jh|Hbf|Fr|Sr|Jr|St|Rd|Ave|Ltd|Inc|Str"
    r"|\p{Lu}[\p{L}-]{1,40}(?:str|-Str))\."
)
# These are abbreviations before a number.
NUMBERED = (
    r"(?:No|Tel|Abb|Kap|Bd|Vol|Fig|S|pp?|max|min|mind|Str|\p{Lu}[\p{L}-]{1,40}(?:str|-Str))\."
)
