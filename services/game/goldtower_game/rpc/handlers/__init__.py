"""The handlers of each service. A handler converts, calls one use case, and converts back."""
