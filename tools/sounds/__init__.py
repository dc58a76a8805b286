"""The themes' sounds, synthesised from physical models. `make_sounds.py` writes them.

`synth` has the building blocks, `effects` the sounds of events, and `loops` the hums and ambiences.
`places` says what each theme is made of.
"""
