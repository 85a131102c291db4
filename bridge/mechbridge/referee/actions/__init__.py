"""An action's life: resolved, queued, put to the GM, amended and undone."""
