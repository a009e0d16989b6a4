"""Ask the question of any data: prepare it, answer it, predict from it, and judge its power."""
