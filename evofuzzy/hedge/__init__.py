"""What both families of hedge rules share: the chromosome, its moves and the annealing plan."""
