"""The methods of Liu et al. (2014), and the baselines that they are compared with."""
