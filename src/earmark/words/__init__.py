"""Work on plain sequences of words: repairing their times, flagging hallucinations and matching two texts."""
