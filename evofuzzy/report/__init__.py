"""Tables, figures and pages. Each kind of run has a folder here, beside what they share."""
