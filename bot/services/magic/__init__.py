"""Power at work: sensing, saves and retained spells."""
