"""A deterministic plan from wood to netherite armour, which asks a model only when it is blocked."""
