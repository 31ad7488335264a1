"""The classes and functions that users call. Each is a thin layer over the parts above it."""
