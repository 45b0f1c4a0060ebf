"""The coherence models of Yannakoudakis & Briscoe's slides."""
