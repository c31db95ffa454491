"""`make bench`: the real process against the loopback stand-in, beside two baselines."""
