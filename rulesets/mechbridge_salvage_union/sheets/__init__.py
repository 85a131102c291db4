"""Reading and marking the Foundry system's actors and items. Nothing here rolls a die."""
