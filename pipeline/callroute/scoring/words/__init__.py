"""How far each decoded word can be trusted."""
