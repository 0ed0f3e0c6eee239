"""What a viewer has been told. Observations, search roots and the replay page all read this one tracker."""
