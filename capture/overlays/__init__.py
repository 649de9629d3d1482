"""Drawing what the journal recorded onto the run's footage."""
