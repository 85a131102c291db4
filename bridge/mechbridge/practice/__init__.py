"""The practice table: a stand-in for a Foundry server, on which to try and to test the bridge."""
