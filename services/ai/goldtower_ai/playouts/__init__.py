"""Fast playouts and their policy. These modules are compiled together with the engine."""
