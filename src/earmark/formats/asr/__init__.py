"""The files of recognisers that run on the user's own machine."""
