"""What a rule system is: sets, variables, rules, inference and text."""
