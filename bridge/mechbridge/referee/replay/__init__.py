"""Works out how the fight would have gone on, had one action been otherwise. It writes nothing."""
