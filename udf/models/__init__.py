"""What the models of gaps share: their input, the area test and held-out likelihood."""

FUNCTIONS = {"held_out": ["held_out_gains"]}
