"""Tables, figures and reports. Nothing here loads pandas or matplotlib until it is used."""
