"""The classifier and its folder. It needs no torch, so an export carries this package."""
