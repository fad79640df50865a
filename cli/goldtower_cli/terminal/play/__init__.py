"""The top-level loops of `goldtower play` and `goldtower watch`."""
