"""Finding the effects that listen to an event, ordering them and calling them."""
