"""Calls to models: two protocols, with retries, a spending cap and every exchange in the journal."""
