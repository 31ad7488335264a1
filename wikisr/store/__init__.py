"""Tables, connections and the embedded server. All of wikisr's SQL is in this package."""
