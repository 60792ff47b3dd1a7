"""The maximum entropy punctuator of Batista et al. (2010)."""
