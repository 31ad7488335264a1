"""Code that also runs in small processes of its own, outside the `wikisr` package.

It may import only the standard library and, by relative imports, its neighbours.
"""
