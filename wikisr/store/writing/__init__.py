"""The statements of an import: its ledger, its appends, and publishing."""
