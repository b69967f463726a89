"""KEEL's and Weka's files, which declare their columns; KEEL's folds, and their download."""
